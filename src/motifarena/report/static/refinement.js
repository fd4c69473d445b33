// Refined motifs: logos set one above another, and their place on each gene's page.
"use strict";
{
  const { el } = Arena;

  /** Each of `logos` is [label, code, offset]. */
  Arena.blocks.alignedLogos = (block) => {
    const first = Math.min(...block.logos.map(([, , offset]) => offset));
    const ends = block.logos.map(([, code, offset]) => offset + Arena.logoLength(code));
    const width = Math.max(...ends) - first;
    const logos = block.logos.map(([label, code, offset]) =>
      el(
        "div",
        {},
        el("small", {}, label),
        Arena.logo(code, { offset: offset - first, width, height: 96, axis: true }),
      ),
    );
    return Arena.card(block, [], logos);
  };

  const genePage = Arena.routes.gene;
  Arena.routes.gene = async (name) => {
    const page = await genePage(name);
    const { choices } = (await Arena.load("section-refinement")).find(({ kind }) => kind === "tabs");
    // They follow the motif to use, from which they set out.
    page?.blocks.splice(1, 0, ...(new Map(choices).get(name) ?? []));
    return page;
  };
}
