import { Problem } from '../../shared/problem.ts';

/** System call numbers, as [x64, arm64]. */
const CALLS = { socket: [41, 198], socketpair: [53, 199], ioctl: [16, 29], clone: [56, 220], clone3: [435, 435] };

/** What reaches past namespaces, or opens much of the kernel and is of no use to a subagent. */
const REFUSED = {
  add_key: [248, 217],
  request_key: [249, 218],
  keyctl: [250, 219],
  ptrace: [101, 117],
  process_vm_readv: [310, 270],
  process_vm_writev: [311, 271],
  pidfd_getfd: [438, 438],
  unshare: [272, 97],
  setns: [308, 268],
  mount: [165, 40],
  umount2: [166, 39],
  open_by_handle_at: [304, 265],
  bpf: [321, 280],
  perf_event_open: [298, 241],
  userfaultfd: [323, 282],
  syslog: [103, 116],
  io_uring_setup: [425, 425],
};

const ARCHITECTURES = ['x64', 'arm64'];
const AUDIT_ARCH = [0xc000003e, 0xc00000b7];
const X32_BIT = 0x40000000;
const CLONE_NEWUSER = 0x10000000;
const [AF_INET, AF_INET6, AF_NETLINK] = [2, 10, 16];
const [SOCK_STREAM, SOCK_SEQPACKET, SOCK_TYPE_MASK] = [1, 5, 0xf];
const [TIOCSTI, TIOCLINUX] = [0x5412, 0x541c];

type Instruction = [code: number, ifTrue: number, ifFalse: number, operand: number];

const load = (offset: number): Instruction => [0x20, 0, 0, offset];
const loadArgument = (index: number): Instruction => load(16 + 8 * index);
const mask = (bits: number): Instruction => [0x54, 0, 0, bits];
const ifEqual = (value: number, ...then: Instruction[]): Instruction[] => [[0x15, 0, then.length, value], ...then];
const ifAnyBit = (bits: number, then: Instruction): Instruction[] => [[0x45, 0, 1, bits], then];
const ALLOW: Instruction = [0x06, 0, 0, 0x7fff0000];
const EPERM: Instruction = [0x06, 0, 0, 0x00050001];
const ENOSYS: Instruction = [0x06, 0, 0, 0x00050026];
const KILL: Instruction = [0x06, 0, 0, 0x80000000];

/** A classic BPF program for `bwrap --seccomp`. */
export function seccompFilter(architecture: string = process.arch): Buffer {
  const column = ARCHITECTURES.indexOf(architecture);
  if (column < 0)
    throw new Problem(`There is no system call filter for ${architecture} processors, only for x64 and arm64.`);
  const on = (numbers: number[], ...then: Instruction[]): Instruction[] => ifEqual(numbers[column] ?? -1, ...then);
  const among = (values: number[], verdict: Instruction): Instruction[] =>
    values.flatMap((value) => ifEqual(value, verdict));
  const program: Instruction[] = [
    load(4),
    [0x15, 1, 0, AUDIT_ARCH[column] ?? 0],
    KILL,
    load(0),
    ...ifAnyBit(X32_BIT, ENOSYS),
    ...Object.values(REFUSED).flatMap((numbers) => on(numbers, EPERM)),
    // Its flags lie in memory, where a filter cannot look. The C library falls back to clone.
    ...on(CALLS.clone3, ENOSYS),
    ...on(CALLS.clone, loadArgument(0), ...ifAnyBit(CLONE_NEWUSER, EPERM), ALLOW),
    // A Unix socket in a visible folder would lead to a program outside, and so would a pair of datagram sockets.
    ...on(CALLS.socket, loadArgument(0), ...among([AF_INET, AF_INET6, AF_NETLINK], ALLOW), EPERM),
    ...on(
      CALLS.socketpair,
      loadArgument(1),
      mask(SOCK_TYPE_MASK),
      ...among([SOCK_STREAM, SOCK_SEQPACKET], ALLOW),
      EPERM,
    ),
    ...on(CALLS.ioctl, loadArgument(1), ...among([TIOCSTI, TIOCLINUX], EPERM), ALLOW),
    ALLOW,
  ];
  const bytes = Buffer.alloc(program.length * 8);
  for (const [index, [code, ifTrue, ifFalse, operand]] of program.entries()) {
    bytes.writeUInt16LE(code, index * 8);
    bytes.set([ifTrue, ifFalse], index * 8 + 2);
    bytes.writeUInt32LE(operand, index * 8 + 4);
  }
  return bytes;
}
