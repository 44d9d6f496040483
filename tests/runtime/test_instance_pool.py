import pytest

from wasmhtml import Limits
from wasmhtml._runtime.instance_pool import InstancePool


@pytest.fixture
def pool():
    return InstancePool(Limits(), isolate=False)


@pytest.mark.parametrize(
    "label, name",
    [
        ("latin1", "windows-1252"),
        (" UTF8 ", "UTF-8"),
        ("cp932", "Shift_JIS"),
        ("utf_16", "UTF-16LE"),
    ],
)
def test_resolve_encoding_label_accepts_whatwg_labels_and_python_aliases(pool, label, name):
    assert pool.resolve_encoding_label(label) == name


@pytest.mark.parametrize("label", ["klingon", "", "é", "x" * 1000], ids=len)
def test_unknown_label_raises_lookup_error_and_releases_the_instance(pool, label):
    pool.resolve_encoding_label("utf-8")
    instances = list(pool.idle.values())
    with pytest.raises(LookupError, match="unknown encoding"):
        pool.resolve_encoding_label(label)
    assert list(pool.idle.values()) == instances
