package dev.consort.planner.rewriting;

/** Why a search ended. */
public enum Stop {
  NOTHING_TO_COMPUTE("everything cancels"),
  EXHAUSTED("no move is left"),
  NO_GAIN("its last steps found nothing cheaper"),
  STEPS("it used up its steps"),
  TIME("it used up its time");

  private final String words;

  Stop(String words) {
    this.words = words;
  }

  @Override
  public String toString() {
    return words;
  }
}
