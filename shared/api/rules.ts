export const ruleCalls = {};

export const ruleEvents = {};
