import { generateKeyPairSync, type KeyObject, randomBytes, sign, X509Certificate } from 'node:crypto';
import { createSecureContext, type SecureContext } from 'node:tls';
import ipaddr from 'ipaddr.js';
import { DAY_MS } from '../../shared/time.ts';

// Node reads certificates and cannot make them. These are the few structures of RFC 5280 that Chromium asks for.

function der(tag: number, ...parts: Buffer[]): Buffer {
  const body = Buffer.concat(parts);
  const { length } = body;
  const size = length < 128 ? [length] : length < 256 ? [0x81, length] : [0x82, length >> 8, length & 0xff];
  return Buffer.concat([Buffer.from([tag, ...size]), body]);
}

const hex = (text: string): Buffer => Buffer.from(text, 'hex');
const sequence = (...parts: Buffer[]): Buffer => der(0x30, ...parts);
const named = (name: string): Buffer => sequence(der(0x31, sequence(hex('0603550403'), der(0x0c, Buffer.from(name)))));
const inDays = (days: number): Buffer =>
  der(0x17, Buffer.from(new Date(Date.now() + days * DAY_MS).toISOString().replace(/^\d\d|[-:T]|\.\d+/g, '')));

const ECDSA_SHA256 = sequence(hex('06082a8648ce3d040302'));
const VERSION_3 = hex('a003020102');
const IS_AUTHORITY = hex('300f0603551d130101ff040530030101ff');
const ALTERNATIVE_NAME = hex('0603551d11');
const ISSUER = named('Chaperone, for this process only');

const newKeys = () => generateKeyPairSync('ec', { namedCurve: 'prime256v1' });
const authority = newKeys();

function certificate(subject: Buffer, key: KeyObject, extension: Buffer): Buffer {
  const signed = sequence(
    VERSION_3,
    der(0x02, hex('01'), randomBytes(12)),
    ECDSA_SHA256,
    ISSUER,
    sequence(inDays(-2), inDays(390)),
    subject,
    key.export({ type: 'spki', format: 'der' }),
    der(0xa3, sequence(extension)),
  );
  return sequence(signed, ECDSA_SHA256, der(0x03, hex('00'), sign('sha256', signed, authority.privateKey)));
}

/** In base64. Only the agent's browser trusts it, and its key never leaves this process's memory. */
export const OWN_AUTHORITY = certificate(ISSUER, authority.publicKey, IS_AUTHORITY).toString('base64');

/** What the proxy shows the browser in place of a host's own certificate. */
export function contextFor(host: string): SecureContext {
  const { publicKey, privateKey } = newKeys();
  const name = ipaddr.isValid(host)
    ? der(0x87, Buffer.from(ipaddr.parse(host).toByteArray()))
    : der(0x82, Buffer.from(host));
  const leaf = certificate(named('socket'), publicKey, sequence(ALTERNATIVE_NAME, der(0x04, sequence(name))));
  return createSecureContext({
    key: privateKey.export({ type: 'pkcs8', format: 'pem' }),
    cert: new X509Certificate(leaf).toString(),
  });
}
