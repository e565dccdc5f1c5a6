export const diagnosisEvents = [] as const;
