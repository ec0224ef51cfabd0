"""The words in which people and programs tell of a game, as regular expressions in lower case."""

#: By action. `~` stands for any regular ending. The first that matches counts, so longer go first.
VERBS = {
    "deal": r"deal~|dealt|(?:starting )?(?:hand(?! \d+\b)|cards)",
    "dealer": "dealer",
    "upcard": r"(?:first |initial )?(?:(?:face.?|turn.?)?up.?card|knock card)(?=\W+\w)",
    "wild": "wild(?: card| joker| rank)?|(?:open|cut) joker",
    "first": "(?:(?:go~|went|play~|to play) )?first|start~|begin~|began|lead~",
    "pass": "(?:(?:do~|did|wo|will) ?n[o'’]?t|declin~ to|choo?s~ not to) (?:take|want|buy|pick)"
    "|pass~|declin~|refus~|reject~|skip~|leav~|left(?! with)|ignor~|turn~(?=(?: it)? down)",
    "take": "tak~|took|taken|pick~(?:up)?|grab~|accept~",
    "draw": "draw",
    "drew": "draw~|drew|drawn|pull~|(?:get~|got)(?! rid| gin)",  # the stock, or else the upcard
    "buy": "buy~|bought",
    "discard": r"discard~(?! pile)|throw~|threw|thrown|toss~|dump~|ditch~|shed~|pitch~|chuck~"
    r"|(?:get~|got) rid|drop~(?= (?:the )?(?:\d|[ajqkt][cdhs♣♦♥♠]|\w+ of |it\b))",
    "drop": "drop~|fold~|pack~",
    "meld": "meld~|(?:lay~|laid|put~|go~|went|gone) down",
    "spread": "spread~",  # any cards that are laid out once somebody has knocked
    "lay": "(?:lay~|laid)(?:.?off)?|add~|play~(?=.* on)",
    "swap": "swap~|exchang~",
    "gin": "(?:(?:go~|went|gone|get~|got|call~|declar~) )?(?:big )?gin~",
    "knock": "knock~",
    "wrong show": "(?:(?:mak~|made) a )?wrong show",
    "show": "show~|shown|declar~|reveal~|finish~",
    "holds": "hold~|held|has|have|had|(?:left|caught) with|deadwood",
    "win": "win~|won(?!['’]t)|undercut~|(?:go~|went|gone) out",
    "call": "call~(?: rummy)?",
    "give": "giv~|gave|given",
    **{verb: f"{verb.rstrip('e')}~" for verb in ("cut", "defend", "arrange", "rejoin", "count")},
    "score": "scor~",
}
ENDING = "(?:e|e?s|[bdnpt]?(?:ed|ing))?"
#: What adds nothing to a move, before its verb or after it.
ADVERB = "then|just|now|also|too|again|instead|immediately|quickly|promptly|finally|simply|as well"
AUXILIARY = f"ha(?:s|ve|d)|is|am|are|was|were|will|did|says|the|(?:choo?se?s?|decide.?) to|{ADVERB}"

MYSELF = "i|me|my|myself|you|your|hero"
THE_OTHER = "(?:my |your |the )?(?:opponent|oppo?|other (?:player|guy)|computer|bot|villain)"
THE_OTHER += "|s?he|they|him|his|her|their|them"
STRANGER = r"(?![ajqkt][cdhs]\b|the\b)[^\W\d]\w*(?: \d+)?"  # a name, but nobody's here
BOTH = "(?:we )?both(?: players| of us)?"
_TIME = r"[-(\[ ]{0,3}(?:at )?\d\d?:\d\d[\d:]*(?: ?[ap]m)?[)\]]?"
AFTER_A_NAME = rf"(?: {_TIME})?(?:\*{{0,2}} ?[:>]\*{{0,2}} ?(?:i )?|['’]s turn\W+"
AFTER_A_NAME += r"|['’](?:s|ve|m|ll|re) |[-–—,|\])=>→* ]{1,4}|\.{1,3} )"
#: After a card or a pile, a discard or a pronoun needs only a space.
SEPARATOR = r"(?:(?: ?[,;.!|/&+→]| [-–—]>?| and| then| but| so){1,3} ?|(?:(?<=card|deck|pile|tock)"
SEPARATOR += r"|(?<=(?:\W\w|10)[cdhs♣♦♥♠])) (?=(?:i|s?he|discards?|thr[eo]ws?) (?!pile)))"

STOCK = r"stock(?: ?pile)?|(?:closed|draw|face.?down|main)(?: deck| ?pile)?|(?<!open )deck|pack"
STOCK += "|talon|blind|unknown|unseen|hidden|new|fresh|mystery"
DISCARDS = "(?:discard(?:s|ed|ing)?|open|face.?up|turn.?up|waste)(?: pile| deck)?|up.?card|pile"
ANY_CARD = "(?:up )?(?:(?:a|another|one|the (?:top|next|first|last)) card|another|one|something)"
IT = "it(?!['’]s| ?[:,(])|(?:that|this)(?: card| one)?|(?:the )?(?:same|drawn)(?: card)?"
#: A meld that is named without its cards.
A_MELD = r"(?:[\w'’]+ )?(?:any|(?:\w+ )?(?:meld|run|sequence|set)(?: of \w+)?|[a-z]{3,}s)"
_SUIT = "[♣♧♦♢♥♡❤♠♤]|club|diamond|heart|spade"
#: What may stand beside a move's one card. An `a` or an `of` may be part of the card.
PADDING = rf"(?<!\S)an?(?!\S| +(?:of\b|[cdhs]\b|{_SUIT}))|\bof\b(?![ _-]*(?:{_SUIT}))|\w+['’]s"
PADDING += r"|[][():?|=*,]|\b(?:from|off|out|away|back|straight|right|up|down|(?:on|in)?to|on|by"
PADDING += r"|with|for|it|is|was|the|top|first|initial|last|next|another|something|one|^1 card|card"
PADDING += rf"|penalty|my|your|his|her|their|{ADVERB}|(?:and |but )?(?:keeps?|kept))\b"

_UNIT = "(?: (?:(?:of |in )?deadwood|points?|pts|left|in hand))"
#: What a hand counts, as in "knocks with 5" and "has 12 deadwood with Kd 2c".
COUNT = r"\(?(?:\b(?:with|for|deadwood:?|^on|^at)(?: (?:only|just|a|count|deadwood|of))* |^\(?"
COUNT += rf"|(?<=[ (])(?=\d+{_UNIT}))(\d{{1,4}})(?:{_UNIT}+(?: from| with)?|(?=:|\)?$))\)?"

#: Numbering, bullets, dates and times, which may stand before a move.
MARKS = r"[\W\d_]|(?:turn|move|round|hand|at|t)(?= ?#?\d)|(?<=\d)(?: ?[ap]\.?m|z|h(?=\d))"
MARKS += r"|\b(?:and|then|next|now|so|ok|after that|finally|today|utc|gmt|[bceimp][sd]t|cet)\b"
MARKS += r"|\b(?:jan|feb|ma[ry]|apr|ju[nl]|aug|sep|oct|nov|dec|mon|tue|wed|thu|fri|sat|sun)"
MARKS += r"[a-z]{0,6}\b(?=[.,]? (?:at |[a-z]+ )?\d)|(?<=\d)(?:st|nd|rd|th)(?: turn)?"
#: The end of a line: a time, stops, and a comment.
TAIL = rf"(?: {_TIME})?[ .,;!]{{0,9}}(?: (?:#(?!\d)|//).*)?$"
#: Whole lines that tell of no move. From `player score` on, they are the EAAI framework's.
REMARKS = r"(?:#|//).*|\W*(?:(?:turn|move|round|hand) #?\d+\W*)?"
REMARKS += r"|no(?:body| ?one)(?: else)? (?:buys|bought|want(?:s|ed))(?: it)?\W*"
REMARKS += r"|player score|[01] \d+|player \d (?:has \[.*\] with \d+ deadwood|.* and forfeits)\."
REMARKS += r"|the draw pile was reduced .*|\d+ games played in .*|games won: .*"

#: What a player does in two steps, and the one move that the referee knows it as.
ONE_MOVE = {
    "discard ?(.*); (knock|show) :(.*)": r"\2 \1:\3",
    "(knock|show) :(.*); discard (.+)": r"\1 \3:\2",
    "discard (.+); spread(.*)": r"knock \1:\2",
    "((?:knock|spread).*); spread(.*)": r"\1 /\2",
    "(knock.*: .+|spread.*); holds(.*)": r"\1 /\2",
    "(buy.*); dr[ae]w(.*)": r"\1\2",
    "(dr[ae]w); drew(.+)": r"\1\2",
}
