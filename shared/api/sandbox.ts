export const sandboxCalls = {};
