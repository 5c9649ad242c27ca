"""Other people's real view trees and dumps, which lie beside the checkout on some machines only."""

from pathlib import Path

import pytest

SHARED = Path(__file__).resolve().parents[2] / "shared"
needs_shared = pytest.mark.skipif(not (SHARED / "hierarchies").is_dir(), reason="the real view trees are not here")
