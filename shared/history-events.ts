export const historyEvents = [] as const;
