export const sandboxEvents = [] as const;
