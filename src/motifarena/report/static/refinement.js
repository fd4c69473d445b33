// Refined motifs: logos set one above another, and their place on each gene's page.
"use strict";
{
  const { el } = Arena;

  /** Each of `logos` is [label, motif, offset]. */
  Arena.blocks.alignedLogos = (block) => {
    const first = Math.min(...block.logos.map(([, , offset]) => offset));
    const ends = block.logos.map(([, motif, offset]) => offset + motif.matrix.length);
    const width = Math.max(...ends) - first;
    const logos = block.logos.map(([label, motif, offset]) =>
      el(
        "div",
        {},
        el("div", { class: "table-end" }, label, Arena.matrixMenu({ ...block, title: motif.id }, () => [motif])),
        Arena.logo(motif, { offset: offset - first, width, height: 96, axis: true }),
      ),
    );
    return Arena.card(block, [], logos);
  };

  const genePage = Arena.routes.gene;
  Arena.routes.gene = async (name) => {
    const page = await genePage(name);
    const { choices } = (await Arena.load("section-refinement")).find(({ kind }) => kind === "tabs");
    // They follow the motif to use, from which they set out.
    page?.blocks.splice(1, 0, ...(new Map(choices).get(page.title) ?? []));
    return page;
  };
}
