// Refined motifs: logos set one above another, and their place on each gene's page.
"use strict";
{
  const { el } = Arena;

  /** Each of `logos` is [label, motif, offset]. */
  Arena.blocks.alignedLogos = (block) => {
    const first = Math.min(...block.logos.map(([, , offset]) => offset));
    const ends = block.logos.map(([, motif, offset]) => offset + motif.matrix.length);
    const width = Math.max(...ends) - first;
    const menu = (motif) => Arena.matrixMenu({ ...block, title: motif.id }, () => [motif]);
    const logos = block.logos.map(([label, motif, offset]) =>
      el(
        "div",
        {},
        el("div", { class: "table-end" }, label, menu(motif)),
        Arena.logo(motif, { offset: offset - first, width, height: 96, axis: true }),
      ),
    );
    return Arena.card(block, [], logos);
  };

  const genePage = Arena.routes.gene;
  Arena.routes.gene = async (name) => {
    const page = await genePage(name);
    const { choices } = (await Arena.load("section-refinement")).find(
      ({ kind }) => kind === "tabs",
    );
    const [logos, ...gains] = new Map(choices).get(page?.title) ?? [];
    // The logos follow the motif to use, from which they set out.
    if (logos) page.blocks = [page.blocks[0], logos, ...page.blocks.slice(1), ...gains];
    return page;
  };
}
