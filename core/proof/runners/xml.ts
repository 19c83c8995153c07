/** The only module that imports the XML parser. */
import { parseXml, XmlElement } from "@rgrove/parse-xml";

export type Element = {
  readonly name: string;
  readonly attributes: Readonly<Record<string, string | undefined>>;
  readonly text: string;
};

/** Undefined if the text is not well-formed. */
export function rootOf(text: string): Element | undefined {
  try {
    return parseXml(text, { ignoreUndefinedEntities: true }).root ?? undefined;
  } catch {
    return undefined;
  }
}

export function childrenOf(element: Element): Element[] {
  return (element as XmlElement).children.filter((child) => child instanceof XmlElement);
}
