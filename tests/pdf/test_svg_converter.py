"""Art converted to PDF."""

from cardgen.pdf import svg_converter
from tests.support.exports import record_batches
from tests.support.faces import Drawn, printed


def test_the_bytes_do_not_depend_on_the_cores(tmp_path, monkeypatch):
    template = '<linearGradient id="g"><stop/><stop offset="1" stop-color="red"/></linearGradient>'
    template += '<rect width="{{ number }}" height="9" fill="url(#g)" opacity="{{ 1 / (number % 7 + 1) }}"/>'
    faces = [design.front for design in Drawn(tmp_path, template, [{"name": n} for n in range(130)]).designs]
    files, batches = [], record_batches(monkeypatch)
    for cores in (1, 3):
        monkeypatch.setattr(svg_converter, "usable_cores", lambda cores=cores: cores)
        files.append(printed(faces).data)
    assert files[0] == files[1]
    assert sorted(batches) == [10, 60, 60, 130]
