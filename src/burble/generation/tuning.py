"""The constants that trade quality against speed, each with its reason. Lengths are in words."""

# Automatic settings

LARGE_SOURCE = 40_000  # from here on, a source has enough splices to afford the stricter share
ORDER_2_SOURCE = 40_000  # below this, splices after two shared words give only a few hundred sentences
UNPROBED_SOURCE = 8_000  # from here on, unsteered splicing always yields enough, and a probe would only cost time
ROOMY_WORDS, ROOMY_CHARS = 16, 99  # nor does a limit on length of at least these call for a probe
VARIED_SOURCE, LOWER_ORDER_SOURCE = 160_000, 220_000  # below the first, order 2 alone would give single calls too
# few different sentences. The shortfall, over the second, is the share of early batches that are drawn at order 1
STRICT_SHARE, LOOSE_SHARE = 0.58, 0.7  # one splice near the middle of a sentence can meet either
STEERED_SHARE, PLAIN_SHARES, NAME_SHARE = 0.6, (0.5, 0.7), 0.8  # a stricter share strings several names together
COPY_WORDS = 12
SPLICED_COPY_WORDS = 15  # each splice is a risk, and at 12 a long sentence would need three
RARE_SHARE, RARE_COPY_WORDS = 0.8, 32  # around a rare word, copying more is better than a broken sentence
LONG_PASSAGE = 32  # longer outputs lose their thread
LONG_SPLICED = 27  # two pieces within the copy limit come to about this
SHORT_SPLICED = 8  # in fewer words a splice changes little, unless the source's own passages are as short
REPEATS_NEEDED = 0.05  # the share of places whose context must recur, for an order to have enough forks
HABIT = 0.8  # the share of passages that must start or end like sentences, for outputs to be held to that

# Probing. Settings are accepted if so many outputs come, at so many drafts each, and this share of them differ.

PROBE, STEERED_PROBE, SPLICED_PROBE, REPLY_PROBE = (100, 150), (20, 40), (20, 200), (3, 40)
LAST_SOUND_PROBE, FEWEST_SOUND = (6, 80), 2  # a few sound sentences are worth more than a thousand broken ones
ENOUGH_REPLIES = 2  # to choose from. A reply is seldom asked for twice, so soundness counts for more than variety
FIRST_CREDIT = 3  # a probe may spend as much as for so many outputs on its first, which can be unlucky
DISTINCT = 0.83

# Patience. Work is counted in steps and not in seconds, so that a seed means the same on any machine.

FEWEST_DRAFTS, MOST_DRAFTS, TOKENS_PER_DRAFT = 1_000, 100_000, 8  # drafts without an output, by the source's size
WORK_PER_DRAFT = 300
LAST_WORK_PER_DRAFT, LAST_WORK = 5_000, 40_000_000  # at the last settings: about a second at most
REFUSALS, LAST_REFUSALS = 2_000, 20_000  # by `accept`, in a row
REPEATS, LAST_REPEATS = 12, 60  # in a row, after which new outputs no longer come readily
REMEMBERED = 1_000_000  # outputs that are not to be repeated; each takes about 70 bytes

# Drawing

MAX_TOKENS = 10_000  # in one passage, unless more are asked for
TIMES_LONGEST, LOWEST_CAP = 20, 500  # a source of short passages gets a lower cap
FIRST_BATCH, LARGEST_BATCH, BATCH_STEPS = 192, 8_192, 1_000_000  # small at first, so that one output is quick
FIRST_SPLICED_BATCH = 12  # smaller still, since each draft has its partners labelled
ROUND_WORK = 200  # what NumPy charges, in steps, to move even one walker
GUIDED_STEP, SPLICED_DRAFT, ROUTE_WORK = 20, 200, 15  # in plain steps; the last is for each edge of the chain
TOO_FEW_FIT = 0.003  # the share of walks below which guided steps, though far slower, become cheaper
TABLE_EDGES, TABLE_CELLS, TABLE_WORK = 600_000, 12_000_000, 100_000_000  # on a novel, half a second and 100 MB
TABLE_SOURCE = 150_000  # edges. A larger chain may have a table that is larger in proportion
DETOUR = 0.02  # the weight that a routed step keeps for each step that it adds to the way

# Splicing

CUTS_TRIED = 20  # partners for each gap. With fewer, the gaps after rare words would make most of the splices
LISTED_TRIED = 4  # the same, of partners that are known to have the label
FEWEST_LISTED, MOST_LISTED = 8_000, 1_000_000  # a source is labelled whole at once, or if the job is long
MOST_UNLISTED = 96  # drafts in a batch that has no working set
DRAFTS_PER_PASSAGE, SLOW_GROWTH = 2, 50  # a working set has half as many passages as a batch has drafts, and when
# batches stop growing it gains a fiftieth with each
TURN_PATIENCE = 3_000  # drafts that a part of a blend may take for its turn: enough for a working set to start yielding
SPARE_DRAFTS = 0.1  # of its weight, that a part keeps while it has drafts to spare
MOST_SPLICES = 8
FINISHING_MERIT = 3  # one cut is sounder than two, but some with two are wanted, to bring the copied share down
UNFINISHED_SHARE = 2  # of the cuts that need a further one, one in so many is considered
DEEPER_MERIT = 10  # and so is one that shares a word more than the order asks
SAME_PART_MERIT = 0.1  # of a cut that stays within one part of a blend. Such cuts are many, and crossing is the point
MOST_ANCHORS = 20_000  # passages with a required phrase to start from
TEMPERED_SHARE = 4  # at a temperature other than 1, one spliced draft in so many is kept

# The chain with split states has to be labelled before it is walked, at some 80,000 words a second.

SPLIT_SAMPLE, LAST_SPLIT_SAMPLE = 20_000, 200_000

# Running prose

SCENE, SCENE_PER_WORD, STRETCHES = 48_000, 10, 4  # of the source that a text is drawn from: at least, and for each word
LONG_SOURCE = 250_000  # labelling more than this takes several seconds
DRAFTS_IN_SCENE, SUPPLY_DRAFTS = 3, (1_000, 8_000)  # for each of its passages, within these bounds
WANTED_DRAFTS = 400  # further ones on the subject, and for the opening
SUPPLY_SHARE, FEWEST_FROM_SUPPLY = 4, 10  # one sentence in so many is used. If that is fewer than ten, step down
COMMON_BITS, RAREST_BITS = 8, 6  # a word scores a point for each halving of its share below 1 / 2**8, up to six
FADING = 0.4  # what is left of that score after each further sentence
# The other scores, on that scale.
FOLLOWS, FOLLOWING = 5, 30  # for opening as the next passage of the source does, and less for each of the next thirty
NEAR, NEARBY = 4, 60  # for closing as a passage does that is within so many of the last opening
IN_PLACE = 2  # for opening a paragraph just if it did in the source
SUBJECT, OPENS_ON_SUBJECT = 2, 1_000  # for naming the subject that was asked for, and for opening a paragraph so
OWED = 4  # for opening in a part of a blend, for each sentence by which that part is short of its share
TASTE = 0.7  # the mean of a random score
LOWER_ORDER = 3  # is taken off for a splice after only one shared word, where the source has some after two
OVERDUE = 3  # for ending a paragraph, for each sentence by which it is longer than usual
PHRASE, PHRASES_REMEMBERED = 4, 6  # so many words in a row are not said again within so many sentences
RESTING_SHARE, LONGEST_REST = 16, 200  # a passage is not used again for one sentence to so many of the source
SUBJECT_REST = 3  # the same for a passage on the subject, of which there may be few
LONGEST_SPEECH = 6  # sentences in one quotation
SPEECH_TRIES = 12  # refusals in a row, after which a quotation is dropped: few sentences may have the mark to close it
BACK_ON_SUBJECT = 4  # passages that are drawn alone, or turns of a dialogue, after which the subject comes up again
LONG_DOCUMENT = 20  # passages, from which on a text has a greeting and a farewell that belong nowhere else
GREETING_WORDS, GREETED = 3, 80  # a text this long opens with so many words of a greeting
PARAGRAPH_WORDS = 80  # only to guess how much text is wanted

# Dialogue

MOST_SPEAKERS = 20  # unless they are named
TOPICS_TAKEN_UP = 3
