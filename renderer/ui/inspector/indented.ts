/** Pretty-prints JSON. Other text is returned as it is. */
export function indented(text: string): string {
  try {
    // A number keeps its digits: a long id would lose its last ones as a double.
    const json = JSON.parse(text, (_key, value, context?: { source?: string }) =>
      typeof value === 'number' && context?.source ? JSON.rawJSON(context.source) : value,
    );
    return JSON.stringify(json, null, 2);
  } catch {
    return text;
  }
}
