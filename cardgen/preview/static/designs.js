// A game's cards as a flat list of designs: a card in one variant, with its faces and its problems.

/** Case, accents and invisible marks such as soft hyphens do not count in a search. Upper case makes ß an SS. */
export const normalize = (text) =>
  text
    .normalize("NFKD")
    .replace(/[\u0300-\u036f\p{Default_Ignorable_Code_Point}]/gu, "")
    .toLowerCase()
    .toUpperCase();

export function listDesigns(game) {
  const onCards = game.problems.filter(({ card }) => card);
  // An error in reading a table knows its file, but not yet its deck.
  const problems = Map.groupBy(onCards, ({ deck, file, card }) => (deck ? `${deck}/${card}` : `${file}:${card}`));
  return game.decks.flatMap((deck) =>
    (deck.variants.length ? deck.variants : [null]).flatMap((variant, turn) =>
      deck.cards.map((card, row) => ({
        key: [deck.name, variant?.id, card.id].filter(Boolean).join("/"),
        deck,
        variant,
        card,
        row,
        problems: [`${card.file}:${card.id}`, `${deck.name}/${card.id}`].flatMap((key) => problems.get(key) ?? []),
        ...card.sides[turn],
      })),
    ),
  );
}

/** The designs that hold every word of the search, in any cell. */
export function matching(designs, { search, variant }) {
  const words = normalize(search).split(/\s+/).filter(Boolean);
  const isKnown = designs.some((design) => design.variant?.name === variant);
  return designs.filter((design) => {
    if (isKnown && design.variant && design.variant.name !== variant) return false;
    return words.every((word) => textOf(design).includes(word));
  });
}

function textOf(design) {
  return (design.text ??= normalize([design.card.name, ...design.card.cells, design.variant?.name ?? ""].join("\n")));
}

export function faceOf(design, side, isLarge = false) {
  const label = side === "front" ? design.card.name : `Back of ${design.card.name}`;
  return {
    key: side,
    address: `${isLarge ? "large" : "face"}/${design[side]}`,
    label,
    size: design.deck.size,
    safe: design.deck.safe,
    outline: design.deck.outlines?.[side],
    stale: design.stale,
  };
}
