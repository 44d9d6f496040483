"""Writes a tree in the format of the tree-construction tests, and validates its links."""

from wasmhtml import Comment, Doctype, Element, ProcessingInstruction, Text

FOREIGN_ATTRIBUTES = {
    *(f"xlink:{name}" for name in "actuate arcrole href role show title type".split()),
    *"xml:lang xml:space xmlns:xlink".split(),
}


def _format_element(element):
    is_foreign = element.namespace != "html"
    yield f"<{element.namespace} {element.tag}>" if is_foreign else f"<{element.tag}>"
    attributes = {}
    for name, value in element.attrs.items():
        if is_foreign and name in FOREIGN_ATTRIBUTES:
            name = name.replace(":", " ")
        attributes[name] = value
    for name in sorted(attributes):
        yield f'  {name}="{attributes[name]}"'


def _format_node(node):
    if isinstance(node, Element):
        return _format_element(node)
    if isinstance(node, Text):
        return [f'"{node.data}"']
    if isinstance(node, Comment):
        return [f"<!-- {node.data} -->"]
    if isinstance(node, ProcessingInstruction):
        return [f"<?{node.target} {node.data}?>"]
    if isinstance(node, Doctype):
        ids = f' "{node.public_id}" "{node.system_id}"' if node.public_id or node.system_id else ""
        return [f"<!DOCTYPE {node.name}{ids}>"]
    return ["content"]


def get_checked_children(node):
    children = node.children
    for before, child, after in zip((None, *children), children, (*children[1:], None)):
        assert (child.previous_sibling, child.parent, child.next_sibling) == (before, node, after)
    return children


def dump_tree(root):
    lines = []
    pending = [(child, 0) for child in reversed(get_checked_children(root))]
    while pending:
        node, depth = pending.pop()
        lines += ["| " + "  " * depth + line for line in _format_node(node)]
        pending += [(child, depth + 1) for child in reversed(get_checked_children(node))]
        if isinstance(node, Element) and node.content is not None:
            pending.append((node.content, depth + 1))
    return "\n".join(lines)
