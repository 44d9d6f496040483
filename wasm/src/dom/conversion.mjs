// Converts a node to HTML, visible text, Markdown or a list of links.

import { NO_BYTES, encodeText } from "../runtime/bytes.mjs";
import { decodeText, splitStrings } from "../runtime/reply.mjs";
import { requestWithDrop } from "../tables/rows.mjs";
import { getPrefetchedText } from "./prefetch.mjs";

const encodeBaseUrl = (baseUrl) => encodeText(String(baseUrl ?? ""));

export function serializeNode(state, nodeId, isInner) {
  return state.sendRequest(decodeText, "wh_serialize", NO_BYTES, nodeId, Number(isInner));
}

export function readVisibleText(state, nodeId, { drop }) {
  const text = drop === null ? getPrefetchedText(state, nodeId) : undefined;
  if (text !== undefined) return text;
  return requestWithDrop(state, decodeText, "wh_visible_text", drop, NO_BYTES, nodeId, 0);
}

export function convertToMarkdown(state, nodeId, { baseUrl, drop }) {
  return requestWithDrop(state, decodeText, "wh_markdown", drop, encodeBaseUrl(baseUrl), nodeId, 0);
}

/** Returns the links at or below `nodeId`. `getElement` returns the Element for a node ID. */
export function readLinks(state, nodeId, baseUrl, getElement) {
  const decodeReply = (reply) => {
    const strings = splitStrings(reply, 2 * reply.words.length);
    return Array.from(reply.words, (linkId, index) => ({
      url: strings[2 * index],
      text: strings[2 * index + 1],
      element: getElement(state.validateNodeId(linkId, reply.exportName)),
    }));
  };
  return state.sendRequest(decodeReply, "wh_links", encodeBaseUrl(baseUrl), nodeId);
}
