package dev.consort.join;

/** What to keep in memory and what to do in a stall. All give the same rows in the end. */
public enum Algorithm {
  /** The rate-based progressive join of Tao, Yiu, Papadias, Hadjieleftheriou and Mamoulis. */
  RPJ,
  /** Urhan and Franklin's XJoin. */
  XJOIN,
  /** The hash-merge join of Mokbel, Lu and Aref. */
  HMJ
}
