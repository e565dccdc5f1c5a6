import { hash, timingSafeEqual } from 'node:crypto';

const digest = (text: string): Buffer => hash('sha256', text, 'buffer');

/** Compares in a time that tells nothing of the token, not even its length. */
export const isToken = (given: string, token: string): boolean => timingSafeEqual(digest(given), digest(token));
