/** English function words, and the words that turn a topic into a question. */
export const STOP_WORDS: ReadonlySet<string> = new Set(
  `a about after again all also am an and any are aren as at be because been before being both but by can cannot could
   couldn did didn do does doesn doing don each either else even ever for from further had hadn has hasn have haven having
   he her here hers him his how i if in instead into is isn it its itself just ll me merely might more most much must my
   no nor not now of on once one ones only or other our ours own rather re s same shall she should shouldn simply so some
   still such t than that the their theirs them themselves then there these they this those though through to too until
   upon us ve very was wasn we were weren what when where whether which while who whom whose why will with won would
   wouldn yet you your yours`.split(/\s+/),
);
