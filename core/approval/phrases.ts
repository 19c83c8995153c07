/**
 * The pieces that an approval is made of, as regular expressions over lower-case words without punctuation.
 * A message is an approval only if all of it can be cut into these, so a word that is not here makes it none.
 */

const IT =
  "(it|this|that|this one|it all|all of it|everything|them|plan|all of (that|this)|what you (proposed|described|suggested|planned|outlined)|(the|this|that|your) (plan|changes?|steps|approach|proposal))";
const VERY = "(really |very |about |all |totally |absolutely |just |perfectly )?";
const GOOD = "(good|great|fine|perfect|excellent|solid|ok|okay|alright|reasonable|awesome|fantastic|sensible|spot on)";
const LETS =
  "((lets|let us|you can|you may|we can|feel free to|time to|ready to|ok to|happy for you to|youre free to|youre (good|clear|welcome) to|(id like|i would like|i want) you to|i think (we|you) can|just) )?";
const AS_PLANNED = "( as (planned|is|written|proposed|described|outlined|it is|it stands))?";
const FOR_ME = "( (to|by|with|for|from) me| (on|from) my (end|side)| here| overall)?";

/** Orders to build, which no question of the agent's can be mistaken for. */
export const BUILD: readonly string[] = [
  `${LETS}(build|implement|execute)( ${IT}| away)?( out)?${AS_PLANNED}`,
  `${LETS}(start|begin|proceed (with|to)|go ahead with|get started (on|with)|(move|move on|switch|on) to|continue (with|to)|kick off|start (on|with)) (the )?(build|building|implementing|implementation|coding|work|working)( ${IT})?`,
  `(i |(the )?plan (is )?|its |thats |this is |consider it |reviewed and |read and )?(approved?|accept(ed)?)( ${IT})?${AS_PLANNED}`,
  "(you have|youve got) (my|the) (approval|go ahead|blessing|green light|ok|sign off)( to (proceed|start|build|implement)( it)?)?",
  `i sign off( on ${IT})?|${LETS}(write the code|start (writing the code|making (the )?changes))`,
];

/** Orders to go on, which could also answer a question. */
export const GO: readonly string[] = [
  `${LETS}(go|go ahead|proceed|move forward|move ahead|go forward|roll|run with|get on)( with)? ${IT}${AS_PLANNED}`,
  `${LETS}(go|go ahead|go right ahead|proceed|move forward|move ahead|start|begin|get started|get going|get cracking)${AS_PLANNED}`,
  `${LETS}(ship|apply|start on|carry out|get started on) ${IT}${AS_PLANNED}`,
  `${LETS}(do (it|this|that|it all|all of it|everything)|send it|make (the|those|these) changes|get (building|coding))${AS_PLANNED}`,
  `${LETS}(go for it|get to work|get to it|get on it|have at it|give it a (go|shot|try|whirl)|follow the plan|go for launch|fire away|kick it off|code it( up)?|carry it out|take it from here|run the plan|put it (in place|into action)|get (it|this) done)`,
  `${LETS}make (it so|it happen)`,
  "let (it|er|her) rip|crack on|knock yourself out|have a go|go nuts|go wild|hit it|punch it|roll it out|onwards?|away you go",
  "lets (roll|rock|get (going|started|moving)|move)|please do|do so|off you go|go on then|full steam ahead|all systems go|(its|thats) a go|take it away|engage",
  "((we are|were|you are|youre|its|im|all|(it|this|that|the plan|this plan|plan) is) )?(good|ready|clear|cleared) to (go|proceed|start|build|implement|ship)",
  "green ?light(ed)?|full send|(go){2,3}|lfg|shipit|letsgo|goahead|doit|greenlit|lgtm|sgtm|gtg|g2g|signed off|all yours|the floor is yours|plan lgtm|lgtm from me|all clear|all set|🚀|🚢|🟢",
];

/** Agreement and praise. */
export const YES: readonly string[] = [
  "o+k+|okay+|okey|okie|okey dokey|okie dokie|k+|y|ye+s+|yep|yup|yeah?|yah|aye|sure( thing)?|alright(y)?|all right|(hell|heck|oh) (yes|yeah)|ya|yas|yessir",
  "absolutely|definitely|certainly|of course|by all means|affirmative|confirmed|(i )?agreed?( with (it|that|the plan|your plan))?|deal|very well|aye aye|thumbs up|sure why not|for sure|totally|yes to (all|all of it|everything|that|the plan)|nailed it|\\+1 from me|oki|you bet|\\+1|👍|👌|✅|✔|🆗|💯",
  `((${IT}|plan|all|it all|that all|this all) )?((look|sound|seem)(s|ing)? ${VERY}(${GOOD}|right|correct)|is ${VERY}${GOOD})${FOR_ME}${AS_PLANNED}( continue| carry on)?`,
  `(thats |its |all )?${VERY}(good|great|fine|perfect|excellent|awesome|fantastic|spot on)( plan)?${FOR_ME}${AS_PLANNED}( carry on)?`,
  `(${GOOD}|yes) ((by|with|to|for|from) me|(on|from) my (end|side))|good enough|(we are|were) (all )?good|yes lets`,
  `(${IT} )?(sounds|looks) like a (good |great |solid )?plan|(solid|nice) plan|thats ${GOOD}`,
  `(that |this |((the|that|this|your) )?plan )?works( for (me|us))?|(that|this) should (work|do it)|thats the one|it works for me|(that|this) will (work|do)|thatll (work|do)|wfm|(i )?(love|like) ${IT}|(im |i am )?(happy|good|fine|ok|on board) with ${IT}|im on board|im in`,
  "no (objections?|concerns|complaints)( here| from me)?|no (changes|comments|questions) (go ahead|proceed|go)",
];

/** May stand beside the above, but approve nothing alone. */
export const FILLER: readonly string[] = [
  "please|pls|plz|thanks|thank you|thx|ty|cheers|then|now|and|so|right away|cool|nice|sweet|brilliant|wonderful|lovely|ready|yay|neat|super|beautiful|amazing|mate|dude|sir|ah|oh nice|wow|100|fair enough|no problem|no worries",
  "(when|whenever) (ready|youre ready|you are ready|you like)|well then|(i )?appreciate it",
  "(that |it |this )?makes sense|got it|understood|roger( that)?|indeed|exactly|(good|great|nice) (job|work|stuff|call)|no (notes|changes needed|further (comments|questions))",
  "🙏|🎉|🔥|😊|🙂|😀|😄|💪|👏|🙌|✨",
];

/** Made of the above, and yet no approval when it is one clause: praise of a draft, a bare acknowledgement, a noun, or a sentence broken off. */
export const LOOKALIKES: readonly string[] = [
  `.*\\b(${GOOD}|nice|cool|neat) (start|build)`,
  "(o?k|okay|alright|all right)( cool)? (thanks|thank you|thx|ty|got it|understood|(that )?makes sense|now)",
  "(.* )?(go|build|start) (is|(look|sound|seem)(s|ing)?|works|good|great|fine|ok|okay|approved|accepted|confirmed)( .*)?",
  "((it|that|this) is |its |thats )?(all )?(fine|good|ok|okay) as (is|it is|it stands)",
  ".*(?<! it| do| das| es| passt|^passt) (and|so)|go build|(start|begin|build|go|ship|apply)( with)? plan",
];

const CONTENT =
  "read|reviewed|checked|looked|agree|agreed|like|love|want|wanted|needed|meant|asked|expected|mind|covers|covered|" +
  "matches|sense|works|checks|happy|satisfied|comfortable|convinced|sold|good|gud|great|fine|right|correct|clear|solid|" +
  "thorough|complete|clean|sensible|reasonable|nice|nicely|well|perfect|excellent|thanks|thank|appreciated?";
const NEUTRAL =
  "i|im|ive|we|were|weve|you|youve|it|its|this|that|thats|these|those|the|a|all|everything|every|whole|your|my|me|" +
  "our|us|is|are|was|am|have|has|had|been|and|to|of|for|with|on|in|as|at|out|through|over|about|what|how|here|so|very|much|" +
  "really|quite|fully|totally|just|exactly|enough|think|believe|feel|makes|looks?|sounds?|seems?|reads|stands|done|plan|steps|" +
  "approach|proposal|idea|way|writeup|breakdown|summary|explanation|details|detailed|scope|end|side|work|job|ok|okay|yes";

/**
 * A clause that may stand beside an order to go on. Its words name no task, condition or denial, and it does not begin
 * like a question, so it cannot qualify the order: "I have read it all, and I agree. Go ahead."
 */
export const ASIDES: readonly string[] = [
  `(?!(is|are|was|have|has|does|will|what|how)\\b)(?=.*\\b(${CONTENT})\\b)((${CONTENT}|${NEUTRAL})( |$))+`,
  "(i )?(have |ive |see |found )?(no|zero|(cant|cannot|dont|do not) (see|have|spot|think of) any) (further |more |other |real )?" +
  "(problems?|issues?|concerns?|questions?|objections?|changes|comments|notes|edits|feedback|complaints)( needed| here| from me| with (it|that|the plan))?",
  "(i have )?nothing (more |else |further )?to (add|change)( here| from me)?|no need to change anything|((yes|yep|yeah) )?thats (it|the plan)",
];

/** How an instruction that may ride on an approval begins: it says how to work, and not what to build. */
export const RIDER = "(and |also |please |just |but |then )*(" +
  "commit|use|run|keep|make sure|be sure|remember|add (a |some )?(tests?|comments?|docs|docstrings?|logging|changelog)|" +
  "write|follow|document|update the (docs|readme|changelog)|push|open a|create a (new )?(branch|pr|pull request)|work (on|in)|" +
  "prefer|stick (to|with)|be (careful|brief|concise|thorough)|take (care|your time)|format|lint|test|squash|" +
  "(let me know|tell me|ping me) (when|once) (youre |you are |its )?(done|finished)|(dont|do not) forget|(dont|do not|never) (commit|push))";

/** Words that make an instruction a condition, an objection, or a request to revise the plan or to wait. */
export const NOT_A_RIDER =
  "but|however|though|although|except|unless|if|until|till|before|first|only|instead|rather|wait|waiting|hold|pause|stop|later|" +
  "tomorrow|yet|not|no|never|dont|without|maybe|perhaps|actually|plan|plans|planning|proposal|revise|revision|rewrite|" +
  "rethink|redo|drop|skip|remove|replace|change|review|approval|approve|confirm|ask|show|explain|me|i|ill|im|we|why|" +
  "thinking|researching|investigating|exploring|looking|reading|digging|going|refining|draft|option|options|alternative|" +
  "alternatives|another|different|other|more|again|step \\d+|is|are|was|seems|looks|fails|failed|wrong|broken|" +
  "should|would|could|when|once|after (?!each|every)\\w+|by|past|up";
