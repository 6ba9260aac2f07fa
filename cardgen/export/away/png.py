"""`--to png`: each side of each design, and each board, as a picture."""

from cardgen.export.away.darkroom import write_pngs
from cardgen.export.away.sides import every_side, listing, reaching
from cardgen.export.away.white_edges import white_edges
from cardgen.export.job import Exported, Job
from cardgen.export.options import Options
from cardgen.export.pixels import Shot
from cardgen.render.face import Face
from cardgen.render.kit import Bleeds


def bleeds(options: Options) -> Bleeds:
    return reaching(options.bleed or 0)


def export(job: Job) -> Exported:
    dpi, bleed = job.options.dpi, job.options.bleed or 0

    def how(face: Face) -> str:
        shot = Shot.of(face, dpi, bleed)
        return f"{shot.width} x {shot.height} px at {dpi} dpi"

    write_pngs(job, ((name, Shot.of(face, dpi, bleed)) for name, face in every_side(job.kit, "png")), dpi, job.press)
    return Exported(listing(job.kit, "png", how), white_edges(job.kit, bleed, job.press))
