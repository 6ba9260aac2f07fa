# yaml-language-server: $schema=game.schema.json
format: 1
name: deck

decks:
  cards:
    cards: deck.xlsx
    # To choose a sheet, or the columns that hold the name and the number of copies:
    # cards: {file: deck.xlsx, sheet: SHEET, columns: {name: HEADER, count: HEADER}}
    size: poker
    front: front.svg
    # back: back.svg

# To have cardgen check that every card can join another, name the columns that must match:
# connectors:
#   path: {kinds: [road, river], sides: [left, right]}
