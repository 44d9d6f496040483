"""Edits under interrupts and threads, queued edits, copies, hashes and memory reuse."""

import copy
import itertools
import pickle
import sys
import threading
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
from hypothesis import given
from hypothesis import strategies as st

import wasmhtml
from wasmhtml import Element, parse
from wasmhtml._runtime.atomic import is_edit_lock_owned

UNQUEUED_SANDBOX = wasmhtml.Sandbox(wasmhtml.Limits(nodes=500_000))


class Scene:
    def __init__(self, is_edited):
        self.target_page = parse("<ul><li>a<li>b</ul><template>t</template>")
        self.source_page = parse("<div><p>moved<b>text</b></p></div>")
        self.items, self.paragraph = self.target_page.find("ul"), self.source_page.find("p")
        self.first_item, self.bold = self.items.find("li"), self.paragraph.find("b")
        self.wrapper = Element("section")
        if is_edited:
            self.first_item.text = "assigned"
            self.paragraph.attrs["id"] = "queued"

    def describe(self):
        """Read the documents both from the host's image and from the module."""
        nodes = self.target_page, self.source_page, self.wrapper, self.paragraph, self.bold
        return [
            (node.html, [child.html for child in node.children], [*map(repr, node.ancestors)])
            for node in [*nodes, self.items, pickle.loads(pickle.dumps(self.target_page))]
        ]


def append_and_read(scene):
    scene.items.append(scene.paragraph)
    return scene.bold.text


def decompose_and_read(scene):
    scene.first_item.decompose()
    return scene.items.children


EDITS = {
    "append": append_and_read,
    "text": lambda scene: setattr(scene.first_item, "text", "new"),
    "markup": lambda scene: scene.first_item.set_inner_html("<i>new</i>"),
    "decompose": decompose_and_read,
    "wrap": lambda scene: scene.bold.wrap(scene.wrapper),
    "merge": lambda scene: scene.wrapper.append(scene.first_item),
}


def run_with_callback(edit, scene, step, callback):
    """Call `callback` before bytecode number `step` of the edit. Return whether it was reached."""
    steps = itertools.count()

    def trace(frame, event, argument):
        if not any(part in frame.f_code.co_filename for part in ("_dom", "_state.py", "atomic.py")):
            return None
        frame.f_trace_opcodes = True
        if event == "opcode" and next(steps) == step:
            callback()
        return trace

    def run_edit():
        # An interrupt at the bytecodes that enter or leave an `except` block, where no real signal
        # is delivered, leaves `sys.exc_info()` set. A generator has its own, and discards it.
        yield edit(scene)

    previous_trace = sys.gettrace()
    sys.settrace(trace)
    try:
        list(run_edit())
    except KeyboardInterrupt:
        pass
    finally:
        sys.settrace(previous_trace)
    assert sys.exception() is None
    return next(steps) > step


def interrupt():
    raise KeyboardInterrupt


@pytest.mark.parametrize(
    "name, is_edited", [("append", False), ("text", False), *zip(EDITS, itertools.repeat(True))]
)
def test_interrupt_at_any_bytecode_applies_all_of_the_edit_or_none(name, is_edited):
    scene = Scene(is_edited)
    before = scene.describe()
    EDITS[name](scene)
    after, outcomes = scene.describe(), set()
    for step in itertools.count():
        scene = Scene(is_edited)
        node_hash = hash(scene.bold)
        if not run_with_callback(EDITS[name], scene, step, interrupt):
            break
        assert not is_edit_lock_owned()
        outcomes.add([before, after].index(scene.describe()))
        assert hash(scene.bold) == node_hash
        if step % 16 == 0 and scene.describe() == before:
            EDITS[name](scene)
            assert scene.describe() == after
    assert outcomes == {0, 1}


def test_signal_handler_can_read_but_not_edit_during_an_edit():
    outcomes = Counter()

    def handle_signal():
        assert scene.items.text in ("ab", "abmovedtext")
        try:
            scene.first_item.attrs["id"] = "handler"
        except RuntimeError:
            outcomes["rejected"] += 1

    for step in itertools.count(0, 7):
        scene, rejected_count = Scene(False), outcomes["rejected"]
        if not run_with_callback(append_and_read, scene, step, handle_signal):
            break
        assert scene.items.text == "abmovedtext"
        assert ("id" in scene.first_item.attrs) == (outcomes["rejected"] == rejected_count)
    assert outcomes["rejected"]


def test_reads_are_consistent_while_another_thread_edits():
    document = parse("<ul>" + "<li>x" * 300 + "</ul><div><b>0</b></div>")
    items, box, is_done = document.find("ul"), document.find("div"), threading.Event()

    def edit():
        try:
            for number in range(1500):
                items.append(items.children[0] if number % 2 else Element("li", children=["x"]))
                items.children[-1].attrs["id"] = str(number)
                box.set_inner_html(f"<b>{number}</b>" if number % 3 else f"text<b>{number}</b>")
        finally:
            is_done.set()

    def read():
        while not is_done.is_set():
            children = items.children
            assert len(set(children)) == len(children) >= 300
            assert len(document.select("li")) >= len(children)
            (bold,) = document.select("div b")
            assert (bold.tag, bold.attr("id"), bold.text.isdigit()) == ("b", None, True)
            assert box.children[-1].tag == "b"
            assert pickle.loads(pickle.dumps(box)).text[-1].isdigit()

    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-5)
    try:
        with ThreadPoolExecutor(3) as executor:
            for future in [executor.submit(task) for task in (read, read, edit)]:
                future.result()
    finally:
        sys.setswitchinterval(interval)
    assert len(items.children) == 1050


@pytest.mark.parametrize("copy_node", [copy.copy, copy.deepcopy])
def test_copy_is_a_detached_deep_copy(copy_node):
    document = parse(
        "<!doctype html><p id=a>x<!--c--><svg viewbox=1/></p><template><td>t</template>"
        "<script>a<b</script>"
    )
    markup = document.html
    for node in document, document.find("template").content, *document.descendants:
        duplicate = copy_node(node)
        assert (type(duplicate), duplicate.html, duplicate.parent) == (type(node), node.html, None)
        assert duplicate != node
        if hasattr(duplicate, "clear"):
            duplicate.clear()
        elif hasattr(duplicate, "data"):
            duplicate.data = "changed"
        assert document.html == markup
    paragraph = document.find("p")
    paragraph.insert_after(copy_node(paragraph))
    copy_node(paragraph.attrs)["id"] = "b"
    assert [node.html for node in document.select("p#a")] == [paragraph.html] * 2


def test_unterminated_script_can_be_copied():
    assert copy.copy(parse("<script><!--<script>").find("script")).text == "<!--<script>"


def test_copy_keeps_the_sandbox_and_the_quirks_mode():
    sandbox = wasmhtml.Sandbox(wasmhtml.Limits(output=100_000, output_per_byte=0))
    body = copy.copy(sandbox.parse("<p class=A><table><td colspan=1000>x").find("body"))
    assert len(body.select(".a")) == 1
    body.find("td").text = "x" * 20_000
    with pytest.raises(wasmhtml.LimitError):
        body.tables()


def test_appended_elements_have_distinct_hashes():
    items = parse("<ul>").find("ul")
    for _ in range(500):
        items.append(Element("li"))
    assert len({hash(item) for item in items.children}) == 500


ASSIGNMENTS = {
    "text": lambda element, text: setattr(element, "text", text),
    "data": lambda element, text: setattr(element.children[0], "data", text),
    "attribute": lambda element, text: element.attrs.update(title=text),
    "markup": lambda element, text: element.set_inner_html(f"<b id='{text}'>{text}</b><br>"),
}


@pytest.mark.parametrize("name", ASSIGNMENTS)
def test_repeated_assignments_reuse_memory(name):
    document = parse("<p>a<p>b")
    for number in range(1500):
        text = str(number % 10) * (1000 if number % 3 else 1)
        ASSIGNMENTS[name](element := document.select("p")[number % 2], text)
        assert text in element.html
    assert document._state.node_count < 20
    assert len(document._state.image) < 100_000


OPERATIONS = st.sampled_from(
    "text markup attribute delete decompose unwrap clear append children select html".split()
)


@given(st.lists(st.tuples(OPERATIONS, st.integers(0, 99), st.integers(0, 4)), max_size=40))
def test_queue_and_reuse_are_unobservable(operations):
    """The reference applies each edit at once, and has a handle for every node."""

    def run(sandbox, is_reference):
        document = sandbox.parse("<div id=a><p>x<b>y</b></p><template>t</template><!--c--></div>")
        elements, handles, log = document.select("div, div *"), [], []
        for number, (operation, index, size) in enumerate(operations):
            element, text = elements[index % len(elements)], str(number) * size**5
            if operation == "text":
                element.text = text
            elif operation == "markup":
                element.set_inner_html(f"<i id=i{number}>{text}</i><template>u</template>" * size)
            elif operation == "attribute":
                element[f"a{size % 2}"] = element.get("a1", "")[:9] + text
            elif operation == "delete":
                element.attrs.pop("a0", None)
            elif operation == "append":
                element.append(text)
            elif operation == "children":
                handles += element.children
            elif operation == "select":
                elements += element.select("i")
            elif operation == "html":
                log.append(document.html)
            elif operation != "unwrap" or element.parent:
                getattr(element, operation)()
            if is_reference:
                list((element.content or element).descendants)
        return log, [(node.html, node.parent is None) for node in [document, *elements, *handles]]

    assert run(wasmhtml, False) == run(UNQUEUED_SANDBOX, True)


def test_attribute_edits_and_removals_are_applied_in_one_call(call_counts):
    document = parse("<table>" + "<tr><td><a href=x>1</a><sup>2</sup>" * 500)
    call_counts.clear()
    for element in document.select("a, sup"):
        if element.tag == "a":
            element["href"] = "/" + element["href"]
        else:
            element.decompose()
    assert document.html.count('<td><a href="/x">1</a></td>') == 500
    assert call_counts["wh_edit"] == 1
    assert call_counts.total() < 12


@pytest.mark.parametrize(
    "get_node",
    [
        lambda box: box.children[0],
        lambda box: next(box.descendants),
        lambda box: box.find("a"),
        lambda box: box.xpath(".//a | .//a/text()")[0],
        lambda box: box.get_links()[0].element,
        lambda box: box.get_table(),
        lambda box: box.describe_tables()[0].element,
        lambda box: box.find(string="old").node,
    ],
)
def test_node_with_a_handle_is_not_reused(get_node):
    box = parse("<div>").find("div")
    box.set_inner_html("<table><tr><th>k<th>v<tr><td><a href=x>old</a><td>1</table>")
    node = get_node(box)
    markup = node.html
    box.set_inner_html("<p>new")
    assert (node.html, box.inner_html) == (markup, "<p>new</p>")
