tokens:
  - {name: Coin, count: 2, worth: 1, text: Spend it.}
  - name: Gem
    color: "#00aa88"
    text: |
      Keep it.
      Or not.
