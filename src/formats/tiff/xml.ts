import type { TNode } from 'txml/txml';

export type XmlElement = TNode;

/** Matches with or without a namespace prefix. */
export function childrenNamed({ children }: Pick<XmlElement, 'children'>, name: string): XmlElement[] {
  return children.filter(
    (child): child is XmlElement =>
      typeof child !== 'string' && (child.tagName === name || child.tagName.endsWith(`:${name}`)),
  );
}

export function textOf(element: XmlElement): string {
  return element.children.filter((child) => typeof child === 'string').join('');
}

/** The root element, or undefined if the text is not XML with that root. */
export async function parseXml(text: string, root: string): Promise<XmlElement | undefined> {
  // The parser closes whatever is left open, which would pass a cut-off document as whole.
  if (!text.includes(`${root}>`)) return undefined;
  const { parse } = await import('txml/txml');
  // It also gives these two their HTML meaning, and loops for ever if one is left open.
  const plain = text.replace(/(<\/?)(script|style)\b/g, '$1x-$2');
  try {
    return childrenNamed({ children: parse(plain, { decodeEntities: true, selfClosingTags: [] }) }, root)[0];
  } catch {
    return undefined;
  }
}
