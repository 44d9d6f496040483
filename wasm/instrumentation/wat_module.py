"""Parses a module in the flat text format that WABT's wasm2wat writes."""

import graphlib
import re
import subprocess
from dataclasses import dataclass, field

_FUNCTION_HEADER = re.compile(r"\(func \(;\d+;\) \(type (\d+)\)(?: \(param ([^)]*)\))?(.*)")
_LABEL_REFERENCE = re.compile(r"\(;@(\d+);\)")


class BuildError(Exception):
    """The module violates a rule that the sandbox depends on."""


@dataclass
class Function:
    header: str
    type_index: int
    parameters: list[str]
    result: str  # "(result T)", or empty
    local_declaration: str
    instructions: list[str]

    def to_text(self) -> str:
        return "\n".join([self.header, self.local_declaration, *self.instructions, ")"])


@dataclass
class Module:
    functions: list[Function] = field(default_factory=list)
    exports: dict[str, int] = field(default_factory=dict)  # function indexes by name
    fields: dict[str, list[str]] = field(default_factory=dict)  # all other fields, by keyword

    def get_indirect_targets(self, instruction: str) -> list[int]:
        """Return the functions in the table that have the type of the call_indirect."""
        types = [text.partition(";) ")[2] for text in self.fields["type"]]
        signature = types[int(instruction.rpartition(" ")[2].rstrip(")"))]
        lists = [text.rpartition("func")[2].rstrip(")") for text in self.fields.get("elem", [])]
        indexes = sorted(set(map(int, " ".join(lists).split())))
        return [index for index in indexes if types[self.functions[index].type_index] == signature]

    def get_call_targets(self, instruction: str) -> list[int]:
        """Return every function that a call or call_indirect `instruction` may call."""
        if instruction.startswith("call_indirect"):
            return self.get_indirect_targets(instruction)
        return [int(instruction.partition(" ")[2])]

    def sort_callees_first(self) -> list[int]:
        """Return the function indexes in topological order. Raises `BuildError` on recursion."""
        graph = {
            index: [
                target
                for instruction in function.instructions
                if instruction.startswith("call")
                for target in self.get_call_targets(instruction)
            ]
            for index, function in enumerate(self.functions)
        }
        try:
            return list(graphlib.TopologicalSorter(graph).static_order())
        except graphlib.CycleError as error:
            raise BuildError(
                f"no function may recurse; got the call cycle {error.args[1][::-1]}. A call through"
                " a pointer counts as a call of every function of its type whose address is taken"
            ) from None


def get_branch_depths(instruction: str) -> list[int]:
    """Return the nesting depth of each target of a branch. The function itself has depth 0."""
    if not instruction.startswith("br"):
        return []
    return [int(depth) for depth in _LABEL_REFERENCE.findall(instruction)]


def _parse_function(text: str) -> Function:
    header, *lines = map(str.strip, text.removesuffix(")").split("\n"))
    match = _FUNCTION_HEADER.fullmatch(header)
    if not match:
        raise BuildError(f"expected a function without names; got {header}")
    local_declaration = lines.pop(0) if lines and lines[0].startswith("(local") else ""
    parameters = (match[2] or "").split()
    return Function(header, int(match[1]), parameters, match[3].strip(), local_declaration, lines)


def disassemble_module(binary: bytes) -> Module:
    command = ["wasm2wat", "--no-debug-names", "-"]
    text = subprocess.run(command, input=binary, stdout=subprocess.PIPE, check=True).stdout.decode()
    module = Module()
    for field_text in text.rstrip().removesuffix(")").split("\n  (")[1:]:
        field_text = "(" + field_text
        keyword = field_text[1 : field_text.index(" ")]
        if keyword == "func":
            module.functions.append(_parse_function(field_text))
        elif export := re.fullmatch(r'\(export "(.*)" \(func (\d+)\)\)', field_text):
            module.exports[export[1]] = int(export[2])
        else:
            module.fields.setdefault(keyword, []).append(field_text)
    return module


def assemble_module(text: str) -> bytes:
    command = ["wat2wasm", "-", "--output=-"]
    return subprocess.run(command, input=text.encode(), stdout=subprocess.PIPE, check=True).stdout
