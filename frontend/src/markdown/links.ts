/** The address, if it is one that may be opened: a web page or an email. */
export function safeLink(href: string | undefined): string | undefined {
  try {
    const url = new URL(href ?? "");
    return ["http:", "https:", "mailto:"].includes(url.protocol) ? url.href : undefined;
  } catch {
    return undefined;
  }
}
