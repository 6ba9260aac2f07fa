"""`--to zip`: the files of the build's other formats, as one file to send."""

import shutil
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from cardgen.diagnostics import counted
from cardgen.export.formats import GUIDE_FILE, Options
from cardgen.export.job import Exported, Job, Written
from cardgen.export.pieces import game_stem
from cardgen.render.rendered import Bleeds

_UNIX, _READABLE_FILE = 3, 0o100644 << 16


def bleeds(options: Options) -> Bleeds:
    return Bleeds(0, 0, 0)


def export(job: Job) -> Exported:
    files = {
        path.relative_to(stage).as_posix(): path for stage in job.staged for path in stage.rglob("*") if path.is_file()
    }
    if not files:
        return Exported(notes=("--to zip writes nothing here: the other formats wrote no file",))
    name = f"{game_stem(job)}.zip"
    with ZipFile(job.create(name), "w") as archive:
        archive.comment = b"Made by cardgen"
        for done, member in enumerate(sorted(files, key=lambda member: (member != GUIDE_FILE, member))):
            job.progress(f"Writing {name}", done, len(files))
            # Nothing is taken from the file system, whose times and permissions differ from build to build.
            entry = ZipInfo(member)
            entry.create_system, entry.external_attr = _UNIX, _READABLE_FILE
            entry.compress_type, entry.file_size = ZIP_DEFLATED, files[member].stat().st_size
            with files[member].open("rb") as source, archive.open(entry, "w") as target:
                shutil.copyfileobj(source, target)
    return Exported((Written(name, counted(len(files), "file"), None, "all of the above, to send"),))
