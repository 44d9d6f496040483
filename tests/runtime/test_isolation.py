"""No data of one page remains in an instance that loads the next page."""

import contextlib
import hashlib
import io
import pickle

import pytest

from bench.calls import CALLS
from bench.expensive import SHAPES, create_expensive_page
from wasmhtml import LimitError, Limits, Sandbox
from wasmhtml._engine.interface import ModuleInstance
from wasmhtml._runtime.instance_pool import default_pool

SECRET = "zq7secret"
PLANTED = b"\xa5"
NEXT_PAGE = "<table><td>next"
PRIVATE_PAGE = """<!DOCTYPE {0} PUBLIC "{0}"><html {0}=1><title>{0}</title><!--{0}-->
<body {0}="{0}">
<{0} class="{0}&amp;">{0}\r\n\0{0}</{0}><svg><{0}/></svg><b {0}=1><b {0}=1><b {0}=1><b {0}=1>
<table id={0}>{0}<caption>{0}</caption><tr><th>{0}<th>{0}<tr><td rowspan=2 style="{0}:{0}">{0} é
<td><table><td>{0}</table><select><option>{0}</select><img alt={0}><tr><td>{0}</table>
<script>{0}</script>""".format(
    SECRET
)


@pytest.fixture
def single_size_class(monkeypatch):
    """Make pages of all sizes share one instance."""
    monkeypatch.setattr("wasmhtml._runtime.instance_pool._MIN_CLASS_SIZE", 1 << 30)


@pytest.fixture(params=[True, False], ids=["isolated", "trusted"])
def create_sandbox(request, single_size_class):
    return lambda: Sandbox(isolate=request.param)


def get_only_instance(sandbox):
    (instance,) = sandbox._pool.idle.values()
    return instance


def read_instance_memory(instance):
    return bytes(instance._module_instance.read_memory(0, instance.size))


def read_sandbox_memory(sandbox):
    return read_instance_memory(get_only_instance(sandbox))


def run_all_calls(document):
    for name, call in CALLS.items():
        if name != "pickle":  # the copy would be loaded by another Sandbox
            call(document)


@pytest.mark.parametrize(
    "parse",
    [
        lambda sandbox: sandbox.parse(PRIVATE_PAGE),
        lambda sandbox: sandbox.parse(PRIVATE_PAGE * 100),
        lambda sandbox: sandbox.parse(PRIVATE_PAGE.encode()),
        lambda sandbox: sandbox.parse(PRIVATE_PAGE.encode("cp1252") * 10),
        lambda sandbox: sandbox.parse(PRIVATE_PAGE.encode("utf-16")),
        lambda sandbox: sandbox.parse_fragment(PRIVATE_PAGE, SECRET),
    ],
    ids="str large utf-8 windows-1252 utf-16 fragment".split(),
)
@pytest.mark.parametrize("is_reloaded", [False, True], ids=["parsed", "reloaded"])
def test_page_and_query_text_is_erased(parse, is_reloaded, create_sandbox):
    sandbox = create_sandbox()
    other = sandbox.parse(NEXT_PAGE)
    document = parse(sandbox)
    instance = get_only_instance(sandbox)
    run_all_calls(document)
    document.find(SECRET, attrs={SECRET: SECRET}), document.select(f"[{SECRET}={SECRET}]")
    assert SECRET.encode() in read_sandbox_memory(sandbox)
    other.tables() if is_reloaded else sandbox.parse(NEXT_PAGE)
    assert get_only_instance(sandbox) is instance
    assert SECRET.encode() not in read_sandbox_memory(sandbox).replace(b"\0", b"").lower()


def test_rejected_page_is_erased(create_sandbox):
    sandbox = create_sandbox()
    with pytest.raises(LookupError):
        sandbox.parse(PRIVATE_PAGE.encode(), encoding=SECRET)
    sandbox.parse("")
    assert SECRET.encode() not in read_sandbox_memory(sandbox)


@pytest.mark.parametrize("shape", SHAPES)
def test_reused_memory_equals_that_of_a_new_instance(shape, create_sandbox):
    used, new = create_sandbox(), create_sandbox()
    with contextlib.suppress(LimitError):
        run_all_calls(used.parse(create_expensive_page(shape, 300)))
    memories = []
    for sandbox in used, new:
        sandbox.parse(NEXT_PAGE)
        instance = get_only_instance(sandbox)
        memory = bytearray(read_instance_memory(instance))
        # The memory size is the only state that the next page could observe.
        memory[instance._reply_address + 8 : instance._reply_address + 12] = bytes(4)
        memories.append(memory.rstrip(b"\0"))
    is_same = memories[0] == memories[1]  # too large for a pytest diff
    assert is_same


def plant_bytes(instance):
    """Overwrite all writable memory, including the module's records of what it has used."""
    start = 0
    for end, size in [*instance.protected_ranges, (instance.size, 0)]:
        instance._module_instance.write_memory(start, PLANTED * (end - start))
        start = end + size


def edit_document(document):
    document.find("td").attrs["id"] = "edited"
    return document.html


OPERATIONS = {
    "parse": lambda sandbox, document: sandbox.parse(NEXT_PAGE).tables(),
    "transcode": lambda sandbox, document: sandbox.parse("<p>café".encode("cp1252")).text,
    "fragment": lambda sandbox, document: sandbox.parse_fragment("<td>&euro;", "tr").html,
    "reload": lambda sandbox, document: document.tables(),
    "edit": lambda sandbox, document: edit_document(document),
    "detect": lambda sandbox, document: sandbox.detect("日本語です".encode("cp932")).encoding,
    "decode": lambda sandbox, document: sandbox.decode("Привет, мир".encode("cp1251")),
    "stream": lambda sandbox, document: list(sandbox.open_iterable(io.BytesIO(b"<table><td>x"))),
}


@pytest.mark.parametrize("name", OPERATIONS)
@pytest.mark.parametrize("can_protect", [True, False], ids=["protected", "restored"])
@pytest.mark.usefixtures("single_size_class")
def test_bytes_planted_anywhere_do_not_reach_the_next_page(name, can_protect, monkeypatch):
    outcomes = []
    for is_planted in False, True:
        sandbox = Sandbox()
        instance = sandbox._pool.acquire_instance()
        if not can_protect:
            with monkeypatch.context() as patch:
                engine_class = type(instance._module_instance)
                patch.setattr(engine_class, "protect_memory", ModuleInstance.protect_memory)
                instance = sandbox._pool.acquire_instance()
        instance._grow_memory(4 << 20, Limits().compute_budgets(0))  # memory that no page uses
        sandbox._pool.release_instance(None, instance)
        document = sandbox.parse(NEXT_PAGE)
        sandbox.parse("<p>a page that takes control of the module")
        if is_planted:
            plant_bytes(instance)
        result = OPERATIONS[name](sandbox, document)
        assert get_only_instance(sandbox) is instance
        outcomes.append((result, hashlib.sha256(read_instance_memory(instance)).digest()))
    assert outcomes[0] == outcomes[1]


def test_without_isolation_bytes_in_unused_memory_remain():
    sandbox = Sandbox(isolate=False)
    sandbox.parse(NEXT_PAGE)
    instance = get_only_instance(sandbox)
    instance._module_instance.write_memory(instance.size - len(PLANTED), PLANTED)
    sandbox.parse(NEXT_PAGE)
    assert read_instance_memory(instance).endswith(PLANTED)


def test_isolation_is_the_default():
    assert Sandbox().isolate and default_pool.isolate
    assert pickle.loads(pickle.dumps(Sandbox().parse("")))._state.pool is default_pool


def test_small_pages_do_not_use_the_instance_of_a_large_page():
    sandbox = Sandbox()
    for _ in range(3):
        sandbox.parse("<p>x" * 100_000), sandbox.parse(NEXT_PAGE)
    small, large = sorted(instance.size for instance in sandbox._pool.idle.values())
    assert small < 1 << 20 < large


def test_instance_that_an_outlier_enlarged_is_replaced():
    sandbox = Sandbox()
    sandbox.parse("<table>" + "<tr><td colspan=1000>abcdefgh" * 100).tables()
    enlarged_size = get_only_instance(sandbox).size
    for _ in range(50):
        sandbox.parse(NEXT_PAGE)
    assert get_only_instance(sandbox).size < enlarged_size // 2


def test_sandboxes_share_no_instance():
    one, other = Sandbox(), Sandbox()
    one.parse(PRIVATE_PAGE), other.parse(NEXT_PAGE)
    assert get_only_instance(one) is not get_only_instance(other)
