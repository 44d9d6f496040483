// Parses pages, and writes each tree as tests/support/trees.py does.
// A page has `markup` and optionally a fragment's `context`, or else `base64` and an `encoding`.
(pages) => {
  document.documentElement.hidden = true; // layout would dominate the run time
  const prefixes = { "http://www.w3.org/2000/svg": "svg", "http://www.w3.org/1998/Math/MathML": "math" };

  function formatNode(node) {
    switch (node.nodeType) {
      case Node.ELEMENT_NODE:
        return [`<${[prefixes[node.namespaceURI], node.localName].filter(Boolean).join(" ")}>`]
          .concat(formatAttributes(node));
      case Node.TEXT_NODE:
        return [`"${node.data}"`];
      case Node.COMMENT_NODE:
        return [`<!-- ${node.data} -->`];
      case Node.DOCUMENT_TYPE_NODE: {
        const ids = node.publicId || node.systemId ? ` "${node.publicId}" "${node.systemId}"` : "";
        return [`<!DOCTYPE ${node.name}${ids}>`];
      }
      case Node.PROCESSING_INSTRUCTION_NODE:
        return [`<?${node.target} ${node.data}?>`];
      default:
        return ["content"];
    }
  }

  // A form's controls shadow its properties, so read them through the prototypes.
  const getProperty = (type, name, node) => Reflect.get(type.prototype, name, node);

  function formatAttributes(element) {
    return [...getProperty(Element, "attributes", element)]
      .map(({ prefix, localName, value }) => [prefix ? `${prefix} ${localName}` : localName, value])
      .sort(([a], [b]) => (a < b ? -1 : 1))
      .map(([name, value]) => `  ${name}="${value}"`);
  }

  function dumpTree(parent, depth, output) {
    const content = parent instanceof HTMLTemplateElement ? [parent.content] : [];
    for (const node of [...content, ...getProperty(Node, "childNodes", parent)]) {
      for (const line of formatNode(node)) output.push(`| ${"  ".repeat(depth)}${line}`);
      dumpTree(node, depth + 1, output);
    }
    return output;
  }

  const parseDocument = (markup) => new DOMParser().parseFromString(markup, "text/html");
  const inertDocument = parseDocument("<!DOCTYPE html>");

  function parseFragment(markup, context) {
    const [name, prefix] = context.split(" ").reverse();
    const namespace = Object.keys(prefixes).find((key) => prefixes[key] === prefix);
    const element = namespace ? inertDocument.createElementNS(namespace, name) : inertDocument.createElement(name);
    element.innerHTML = markup;
    return element instanceof HTMLTemplateElement ? element.content : element;
  }

  return pages.map(({ markup, context, base64, encoding }) => {
    markup ??= new TextDecoder(encoding).decode(Uint8Array.from(atob(base64), (c) => c.charCodeAt()));
    return dumpTree(context ? parseFragment(markup, context) : parseDocument(markup), 0, []).join("\n");
  });
}
