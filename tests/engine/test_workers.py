"""Concurrency and process state: threads, forked and spawned workers, signals and pickling."""

import os
import pickle
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import wasmhtml
from bench.inputs import create_report
from wasmhtml import Sandbox
from wasmhtml._engine import wasmtime_instance
from wasmhtml._engine.wasmtime_engine import count_instances
from wasmhtml._engine.wasmtime_instance import WasmtimeInstance

needs_fork = pytest.mark.skipif(sys.platform != "linux", reason="fork is safe only on Linux")


@pytest.fixture
def frequent_thread_switches():
    interval = sys.getswitchinterval()
    sys.setswitchinterval(1e-6)
    yield
    sys.setswitchinterval(interval)


@pytest.mark.parametrize("isolate", [False, True])
def test_threads_share_a_sandbox(isolate, frequent_thread_switches):
    sandbox = Sandbox(isolate=isolate)

    def read_page(number):
        row_count = 1 + number % 7 * 400
        document = sandbox.parse("<table>" + f"<tr><td>{number}" * row_count)
        return document.find("table").rows() == [[str(number)]] * row_count

    with ThreadPoolExecutor(8) as threads:
        assert all(threads.map(read_page, range(300)))


def test_threads_share_a_document(frequent_thread_switches):
    def read_page(document):
        return document.tables(), [(cell.text, cell.attr("a")) for cell in document.find_all("td")]

    page = create_report(600).replace(b"<td>", b"<td a=1>")
    expected = read_page(wasmhtml.parse(page))
    with ThreadPoolExecutor(4) as threads:
        for _ in range(5):
            assert list(threads.map(read_page, [wasmhtml.parse(page)] * 4)) == [expected] * 4


def test_only_potentially_long_calls_release_the_gil(monkeypatch):
    released, call = [], wasmtime_instance.call_releasing_gil
    monkeypatch.setattr(
        wasmtime_instance,
        "call_releasing_gil",
        lambda *arguments: released.append(1) or call(*arguments),
    )
    wasmhtml.parse(create_report(10)).tables()
    assert not released
    document = wasmhtml.parse(create_report(1000))
    document.tables(), document.tables()
    assert len(released) == 3
    rows = document.find_all("tr")
    released.clear()
    assert all(row.html for row in rows)
    assert len(released) == 1


def test_the_first_parse_and_a_trap_fit_the_smallest_thread_stack(run_script, tmp_path):
    run_script(
        """
        import threading
        from bench.calls import CALLS
        def run_workload():
            check_parse()
            document = wasmhtml.parse("<div>" * 5000 + PAGE)
            document.select(":is(" * 20 + "td" + ")" * 20), document.tables()
            catch_limit_error(wasmhtml, "<table>" + "<tr><td colspan=1000>xy" * 5000)
        threading.stack_size(max(32768, os.sysconf("SC_THREAD_STACK_MIN")))
        threads = [threading.Thread(target=run_workload) for _ in range(3)]
        [thread.start() for thread in threads]
        """,
        XDG_CACHE_HOME=tmp_path,
    )


def test_exit_with_a_daemon_thread_in_the_module(run_script):
    run_script(
        """
        import threading
        started = threading.Event()
        def run_workload():
            while True:
                wasmhtml.parse("<b>" * 300_000)
                started.set()
        threading.Thread(target=run_workload, daemon=True).start()
        started.wait()
        """
    )


@pytest.mark.parametrize("method", [pytest.param("fork", marks=needs_fork), "spawn"])
def test_nodes_and_errors_transfer_between_processes(run_script, method):
    run_script(
        f"""
        import multiprocessing
        from concurrent.futures import ProcessPoolExecutor
        def get_next_cell(cell):
            return cell.next_sibling
        def read_page(page):
            return wasmhtml.parse(page).tables()
        if __name__ == "__main__":
            cell = wasmhtml.parse(PAGE).find("td")
            with ProcessPoolExecutor(1, multiprocessing.get_context("{method}")) as workers:
                assert workers.submit(get_next_cell, cell).result().text == "b"
                spans = "<table>" + "<tr><td colspan=1000>xy" * 5000
                assert workers.submit(read_page, spans).exception().budget == "output"
                assert workers.submit(read_page, PAGE).result() == read_page(PAGE)
        """
    )


@needs_fork
def test_fork_while_other_threads_compile_parse_and_trap(run_script, tmp_path):
    run_script(
        """
        import signal, threading, time
        limits = wasmhtml.Limits(work=500_000, work_per_byte=0)
        low_limit_sandbox = wasmhtml.Sandbox(limits, isolate=True)
        def run_workload():
            check_parse(), check_parse(low_limit_sandbox)
            catch_limit_error(low_limit_sandbox, "<p>x" * 20_000)
        def repeat_workload():
            while not is_finished:
                run_workload()
        is_finished = False
        threads = [threading.Thread(target=repeat_workload) for _ in range(2)]
        [thread.start() for thread in threads]
        try:
            for _ in range(40):
                time.sleep(0.002)
                if not os.fork():
                    signal.alarm(60)
                    run_workload()
                    os._exit(0)
                assert os.wait()[1] == 0
        finally:
            is_finished = True
        """,
        XDG_CACHE_HOME=tmp_path,
    )


@needs_fork
def test_parse_works_after_descriptors_are_closed_and_reused(run_script):
    run_script(
        """
        check_parse()
        if not os.fork():
            os.closerange(3, 1024)
            files = [open(sys.executable, "rb") for _ in range(8)]
            check_parse()
            assert all(file.read(4) == b"\\x7fELF" for file in files)
            os._exit(0)
        assert os.wait()[1] == 0
        """
    )


@pytest.mark.parametrize(
    "order",
    [
        "faulthandler.enable(); check_parse()",
        "check_parse(); faulthandler.enable()",
        "faulthandler.enable(); check_parse(); faulthandler.disable()",
    ],
)
def test_limit_errors_work_with_faulthandler(run_script, order):
    run_script(
        f"""
        import faulthandler
        {order}
        for budget in "memory", "work", "output":
            limits = wasmhtml.Limits(**{{budget: 100_000, budget + "_per_byte": 0}})
            assert catch_limit_error(wasmhtml.Sandbox(limits), PAGE * 3000).budget == budget
        check_parse()
        """
    )


def test_import_does_not_load_wasmtime_or_other_native_libraries(run_script):
    run_script("assert not {'wasmtime', 'ctypes', 'numpy', 'pandas'} & set(sys.modules)")


def test_interrupt_discards_instance_and_preserves_document(monkeypatch):
    sandbox, call = Sandbox(), WasmtimeInstance.call_export
    document = sandbox.parse("<table><td>a")

    def interrupted_call(*arguments):
        call(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(WasmtimeInstance, "call_export", interrupted_call)
        document.tables()
    assert not sandbox._pool.idle
    assert document.tables() == [[["a"]]]


@pytest.mark.skipif(os.name != "posix", reason="needs interval timers")
def test_keyboard_interrupt_at_random_times_preserves_results(run_script):
    run_script(
        """
        import random, signal
        from bench.inputs import create_report
        pages = [create_report(row_count) for row_count in (1, 30, 600)]
        expected = [wasmhtml.parse(page).tables() for page in pages]
        retained_document = wasmhtml.parse(pages[1])
        # Python reports, and then ignores, an interrupt that arrives during a finalizer.
        sys.unraisablehook = lambda _: signal.setitimer(signal.ITIMER_REAL, 0.001)
        signal.signal(signal.SIGALRM, signal.default_int_handler)
        generator = random.Random(0)
        for _ in range(500):
            try:
                signal.setitimer(signal.ITIMER_REAL, generator.uniform(1e-6, 1e-3))
                while True:
                    number = generator.randrange(3)
                    assert wasmhtml.parse(pages[number]).tables() == expected[number]
                    assert retained_document.tables() == expected[1]
            except KeyboardInterrupt:
                pass
        """
    )


def test_every_node_type_pickles():
    document = wasmhtml.parse(b"<!DOCTYPE html><!--c--><template>t</template><p a=1>\xe9")
    nodes = [document, *document.descendants, document.find("template").content]
    copies = pickle.loads(pickle.dumps(nodes))
    assert [(type(node), node.text) for node in copies] == [(type(n), n.text) for n in nodes]
    assert copies[1:-1] == list(copies[0].descendants)
    assert copies[0].encoding == document.encoding


def test_a_sandbox_pickles_with_its_settings():
    sandbox = pickle.loads(pickle.dumps(Sandbox(wasmhtml.Limits(input=9), isolate=True)))
    assert (sandbox.limits.input, sandbox.isolate, sandbox.parse("a").text) == (9, True, "a")


def test_many_sandboxes_do_not_exhaust_the_address_space():
    tenants = [Sandbox() for _ in range(1500)]
    documents = [sandbox.parse(str(number)) for number, sandbox in enumerate(tenants)]
    assert count_instances() <= 256
    assert [document.text for document in documents] == list(map(str, range(1500)))
