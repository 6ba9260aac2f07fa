"""What all the tables of one game may come to together."""

from cardgen import limits
from cardgen.diagnostics import Fault, Span, error


class Budget:
    """Each table has its own limits, but a game could name one big file a thousand times."""

    def __init__(self) -> None:
        self.exhausted = False
        self._spent = (0, 0, 0)

    def spend(self, at: Span, *, size: int = 0, rows: int = 0, cells: int = 0) -> None:
        self._spent = size, rows, cells = self._spent[0] + size, self._spent[1] + rows, self._spent[2] + cells
        for spent, limit, words in (
            (size, limits.GAME_TABLE_BYTES, f"{limits.GAME_TABLE_BYTES // limits.MEGABYTE} MB"),
            (rows, limits.GAME_TABLE_ROWS, f"{limits.GAME_TABLE_ROWS:,} rows"),
            (cells, limits.TABLE_CELLS, f"{limits.TABLE_CELLS:,} cells"),
        ):
            if spent > limit:
                self.exhausted = True
                message = f"together, the game's tables pass the limit of {words}"
                raise Fault(error("over-limit", message, "split the game", at))
