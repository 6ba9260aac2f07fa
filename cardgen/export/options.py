"""What a build was asked for, resolved once."""

from dataclasses import dataclass

from cardgen.sheets.printer import Backs, Flip
from cardgen.units import PAPERS, Size


@dataclass(frozen=True, slots=True, kw_only=True)
class Options:
    """Lengths are in mm. With no `bleed`, each format takes its own default."""

    formats: tuple[str, ...] = ("pdf",)
    paper: Size = PAPERS["a4"]
    margin: float = 5.0
    bleed: float | None = None
    backs: Backs = "duplex"
    flip: Flip = "long"
    back_offset: tuple[float, float] = (0.0, 0.0)
    low_ink: bool = False
    dpi: int = 300
    draft: bool = False
    base_url: str | None = None
