export type { Mark, Source, Threat, Zone } from '../../shared/passage.ts';
export { BadInput } from '../../shared/problem.ts';
export type { Entry, Rule, RuleSettings, Table } from '../../shared/rules/rule.ts';
export type { Finding, ScanResult } from '../../shared/rules/scan-result.ts';
export { createGuard, type Guard, type GuardOptions } from './create-guard.ts';
export { guardMiddleware, type MiddlewareOptions, UnsafeText } from './middleware.ts';
