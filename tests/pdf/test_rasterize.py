"""Faces drawn as pixels."""

from cardgen.pdf import rasterize
from cardgen.pdf.svg_converter import SvgConverter
from cardgen.pipeline.validate import validate_game
from cardgen.render.face import Face
from tests.support.exports import FACES
from tests.support.faces import Drawn
from tests.support.sheets import numbered_game


def test_faces_drawn_together_look_as_each_does_alone(tmp_path):
    designs = validate_game(numbered_game(tmp_path, 12, files=FACES)).rendered.decks[0].designs
    faces, converter = [design.front for design in designs], SvgConverter()
    faces[3:3] = [Face(faces[0].size, 0, ()), designs[0].back]
    requests = [rasterize.RasterRequest.of(face, 300) for face in faces]
    requests += [rasterize.RasterRequest.of(faces[0], 300, turn=turn) for turn in (90, 270, 180)]
    together = [image.tobytes() for image in rasterize.images(requests, converter)]
    assert together == [image.tobytes() for request in requests for image in rasterize.images([request], converter)]
    assert len(set(together)) == len(requests)


def test_a_hairline_has_its_own_ink_in_every_picture(tmp_path):
    face = Drawn(tmp_path, '<path d="M0 40L60 43" stroke="black" stroke-width="0.02"/>').face
    image = rasterize.picture(face, 254).convert("L")
    assert 0.15 < sum(255 - level for level in image.tobytes()) / 255 / image.width < 0.25
