/**
 * The pieces that an approval is made of, as regular expressions over lower-case words without punctuation.
 * A message is an approval only if all of it can be cut into these, so a word that is not here makes it none.
 */

const IT =
  "(it|this|that|this one|it all|all of it|everything|them|(the|this|that|your) (plan|changes?|steps|approach|proposal))";
const VERY = "(really |very |all |totally |absolutely |just |perfectly )?";
const GOOD = "(good|great|fine|perfect|excellent|solid|ok|okay|alright|reasonable|awesome|fantastic|sensible|spot on)";
const LETS =
  "((lets|let us|you can|you may|we can|feel free to|time to|ready to|ok to|happy for you to|youre free to|just) )?";
const AS_PLANNED = "( as (planned|is|written|proposed|described|outlined|it is|it stands))?";

/** Orders to build, which no question of the agent's can be mistaken for. */
export const BUILD: readonly string[] = [
  `${LETS}(build|implement|execute)( ${IT}| away)?( out)?${AS_PLANNED}`,
  `${LETS}(start|begin|proceed with|go ahead with|get started on|get started with|move on to) (the )?(build|building|implementing|implementation|coding|work|working)( ${IT})?`,
  `(i |(the )?plan (is )?|its |thats |consider it )?(approved?|accept(ed)?)( ${IT})?${AS_PLANNED}`,
  "(you have|youve got) (my|the) (approval|go ahead|blessing|green light)",
];

/** Orders to go on, which could also answer a question. */
export const GO: readonly string[] = [
  `${LETS}(go|go ahead|proceed|move forward|move ahead|go forward|roll|run with|get on)( with)? ${IT}${AS_PLANNED}`,
  `${LETS}(go|go ahead|go right ahead|proceed|move forward|move ahead|start|begin|get started|get going|get cracking)${AS_PLANNED}`,
  `${LETS}(ship|apply|start on|carry out|get started on) ${IT}${AS_PLANNED}`,
  `${LETS}(do (it|this|that|it all|all of it|everything)|send it|make (the|those|these) changes|get (building|coding))${AS_PLANNED}`,
  `${LETS}(go for it|get to work|get to it|get on it|have at it|fire away|kick it off|code it( up)?|carry it out|get (it|this) done)`,
  `${LETS}make (it so|it happen)`,
  "let (it|er|her) rip|crack on|knock yourself out|have a go|go nuts|go wild|hit it|punch it|roll it out|onwards?|away you go",
  "lets (roll|rock|get (going|started|moving)|move)|please do|do so|off you go|go on then|full steam ahead|all systems go|(its|thats) a go|take it away|engage",
  "((we are|were|you are|youre|its|im|all) )?(good|ready|clear|cleared) to (go|proceed|start|build|implement|ship)",
  "green ?light(ed)?|full send|(go){2,3}|lfg|shipit|letsgo|goahead|doit|greenlit|lgtm|sgtm|gtg|g2g|signed off|all clear|all set|🚀|🚢|🟢",
];

/** Agreement and praise. */
export const YES: readonly string[] = [
  "o+k+|okay+|okey|okie|okey dokey|okie dokie|k+|y|ye+s+|yep|yup|yeah?|yah|aye|sure( thing)?|alright(y)?|all right|(hell|heck|oh) (yes|yeah)|ya|yas|yessir",
  "absolutely|definitely|certainly|of course|by all means|affirmative|confirmed|(i )?agreed?|deal|very well|aye aye|you bet|\\+1|👍|👌|✅|✔|🆗|💯",
  `((${IT}|plan|all|it all|that all|this all) )?((look|sound|seem)(s|ing)? ${VERY}(${GOOD}|right|correct)|is ${VERY}${GOOD})( to me| by me| with me)?( continue| carry on)?`,
  `(thats |its |all )?${VERY}(good|great|fine|perfect|excellent|awesome|fantastic|spot on)( plan)?( by me| with me| to me)?`,
  `${GOOD} (by|with|to|for) me|good enough`,
  `(${IT} )?(sounds|looks) like a (good |great |solid )?plan|(solid|nice) plan|thats ${GOOD}`,
  `(that |this |(the|that|this) plan )?works( for me)?|it works for me|wfm|(i )?(love|like) ${IT}|(im |i am )?(happy|good|fine|ok|on board) with ${IT}|im on board|im in`,
  "no (objections?|concerns|complaints)( here| from me)?|no (changes|comments|questions) (go ahead|proceed|go)",
];

/** May stand beside the above, but approve nothing alone. */
export const FILLER: readonly string[] = [
  "please|pls|plz|thanks|thank you|thx|ty|cheers|then|now|and|so|right away|cool|nice|sweet|brilliant|wonderful|lovely|ready|yay|neat|super|beautiful|amazing|mate|dude|sir|when ready",
  "(that |it |this )?makes sense|got it|understood|roger( that)?|indeed|exactly|(good|great|nice) (job|work|stuff|call)|no (notes|changes needed|further (comments|questions))",
  "🙏|🎉|🔥|😊|🙂|😀|😄|💪|👏|🙌|✨",
];

/** Made of the above, and yet no approval: praise of a draft, a bare acknowledgement, or a sentence broken off. */
export const LOOKALIKES: readonly string[] = [
  `.*\\b(${GOOD}|nice|cool|neat) (start|build)`,
  "(o?k|okay|alright|all right)( cool)? (thanks|thank you|thx|ty|got it|understood|(that )?makes sense|now)",
  ".*(?<! it| do) (and|so)|go build",
];
