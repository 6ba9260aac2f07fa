"""Every release's public interface is still there."""

from pathlib import Path

from tests.releases.surface import surface


def test_every_flag_default_code_json_field_key_and_output_name_is_still_there():
    today = surface()
    missing = {
        path.parent.name: sorted(set(path.read_text(encoding="utf-8").splitlines()) - today)
        for path in Path(__file__).parent.glob("*/surface.txt")
    }
    assert missing == {"1.0": [], "1.1": []}
