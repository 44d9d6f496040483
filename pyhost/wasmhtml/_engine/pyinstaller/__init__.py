"""The PyInstaller hook, which the `pyinstaller40` entry point registers."""

import os


def get_hook_directories() -> list[str]:
    return [os.path.dirname(__file__)]
