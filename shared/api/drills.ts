export const drillCalls = {};

export const drillEvents = {};
