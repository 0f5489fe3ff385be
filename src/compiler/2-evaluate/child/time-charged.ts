/** A process that uses less of the processor than this is waiting for something else, such as a timer. */
const IDLE_SHARE = 0.02;

/**
 * How much of a stretch of time counts towards the limit. A process that computes is charged only for the processor
 * that it got, so that a busy machine makes it slow and not late.
 */
export function timeCharged(real: number, processor: number): number {
  return processor < IDLE_SHARE * real ? real : Math.min(real, processor);
}
