"""The memory usage of the process, and its behaviour under `ulimit -v`."""

import sys

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")

SET_ULIMIT = "import resource; resource.setrlimit(resource.RLIMIT_AS, (1 << 30, 1 << 30))"


def test_parses_and_limit_errors_do_not_leak_with_gc_disabled(run_script):
    growth = run_script(
        """
        import gc
        gc.disable()
        low_limit_sandbox = wasmhtml.Sandbox(wasmhtml.Limits(output=0, output_per_byte=0))
        def run_workload():
            for number in range(1000):
                catch_limit_error(low_limit_sandbox, PAGE), check_parse(wasmhtml.Sandbox())
                for _ in range(20):
                    wasmhtml.parse(f"<x{number}>{PAGE}").find("table").rows()
            return read_process_status("VmRSS")
        print(-run_workload() + run_workload())
        """
    )
    assert int(growth) < 300_000


def test_live_documents_use_under_2000_bytes_each(run_script):
    growth = run_script(
        """
        check_parse()
        before = read_process_status("VmRSS")
        documents = [wasmhtml.parse(f"<p>{number}") for number in range(100_000)]
        assert all(documents[number].text == str(number) for number in range(0, 100_000, 50))
        print(read_process_status("VmRSS") - before)
        """
    )
    assert int(growth) < 100_000 * 2000


@pytest.mark.parametrize("megabytes, later_page_count", [(30, 0), (8, 300)])
def test_memory_is_released_after_a_large_page(run_script, megabytes, later_page_count):
    run_script(
        f"""
        check_parse()
        page = b"<p>some text</p>" * ({megabytes} << 16)
        before = read_process_status("VmRSS")
        document = wasmhtml.parse(page)
        assert document.find("p").text == "some text"
        assert read_process_status("VmRSS") > before + len(page)
        del document
        for _ in range({later_page_count}):
            check_parse()
        assert read_process_status("VmRSS") < before + (4 << 20)
        """
    )


def test_under_ulimit_pages_parse_in_many_threads_and_sandboxes(run_script):
    run_script(
        """
        from concurrent.futures import ThreadPoolExecutor
        from bench.expensive import create_expensive_page
        from bench.inputs import create_report
        large = create_report(50_000)
        def count_rows(_):
            return len(wasmhtml.parse(large).tables()[0])
        with ThreadPoolExecutor(4) as threads:
            assert set(threads.map(count_rows, range(8))) == {50_001}
        sandboxes = [wasmhtml.Sandbox() for _ in range(10)]
        documents = [sandbox.parse(large) for sandbox in sandboxes]
        assert all(document.find("th").text == "id" for document in documents * 4)
        catch_limit_error(wasmhtml, create_expensive_page("reopened formatting", 1 << 20))
        catch_limit_error(wasmhtml, create_expensive_page("huge spans", 1 << 20))
        assert "ulimit -v" in str(catch_limit_error(wasmhtml, b"<p>x" * (12 << 20)))
        check_parse()
        """,
        before=SET_ULIMIT,
    )


def test_a_forked_worker_may_set_ulimit(run_script):
    run_script(
        f"""
        document = wasmhtml.parse(PAGE)
        if not os.fork():
            {SET_ULIMIT}
            check_parse()
            assert document.find("td").text == "a"
            bytearray(100 << 20)
            os._exit(0)
        assert os.wait()[1] == 0
        """
    )


def test_exhausted_address_space_raises_limit_error(run_script):
    run_script(
        """
        import mmap
        check_parse(wasmhtml.Sandbox())
        large_mapping = mmap.mmap(-1, (950 << 20) - read_process_status("VmSize"))
        assert "ulimit -v" in str(catch_limit_error(wasmhtml, PAGE))
        large_mapping.close()
        check_parse()
        """,
        before=SET_ULIMIT,
    )
