/**
 * Approvals in Spanish, Portuguese, French, German, Russian, Chinese, Japanese and Korean: regular expressions over
 * lower-case words without punctuation, and for the last three without spaces. As in English, all of a message must be
 * made of them, so "but", "if" and "not" need no list. Words that also acknowledge or decline are left out or are filler.
 * The words are as the reader leaves them: lone Korean letters in their NFKC form, and "implementa" as "implement".
 */

/** Filler, yes, go and build, in the order of their strength. */
export type Phrases = readonly [string, string, string, string];

export const SPACED: readonly Phrases[] = [
  [
    "por favor|porfa|(muchas )?gracias|pues|entonces|entendido|ahora|bueno|venga|listo",
    "s[ií]|vale|de acuerdo|claro( que s[ií])?|por supuesto|perfecto|genial|excelente|(est[aá]|todo|muy|me parece|se ve|suena) (muy )?(bien|perfecto|genial|correcto)|me gusta( el plan)?",
    "(sigue |puedes seguir )?adelante( con (el plan|ello))?|dale|h[aá]zlo( as[ií])?|hag[aá]moslo|procede|proceda|procedamos|empieza|empecemos|comienza|vamos( all[aá])?|manos a la obra|luz verde|puedes (empezar|comenzar|proceder|hacerlo)",
    "(plan )?aprobado|(lo )?apruebo( el plan)?|impl[eé]m[eé]ntalo|ejec[uú]talo|constr[uú]yelo|(implementa?|ejecuta) el plan|puedes implementarlo|empieza a implementar",
  ],
  [
    "obrigad[oa]|valeu|ent[aã]o|entendi|agora",
    "sim|beleza|perfeito|[oó]timo|de acordo|concordo|com certeza|combinado|fechado|(est[aá]|t[aá]|parece|ficou|muito|tudo) (bom|[oó]timo|certo)",
    "pode (ir|fazer|come[cç]ar|seguir|prosseguir|mandar|avan[cç]ar)|pode (seguir|continuar) com o plano|(v[aá]|vai|siga|segue|pode ir) em frente|manda (ver|bala)|vamos (l[aá]|nessa)|bora|prossiga|comece|fa[cç]a isso|m[aã]os [aà] obra",
    "(plano )?aprovado|aprovo( o plano)?|pode (implementar|executar)( o plano)?|(execute|executa|implement) o plano",
  ],
  [
    "sil (te|vous) pla[iî]t|stp|svp|merci( beaucoup)?|alors|compris|maintenant",
    "oui|ouais|daccord|parfait|nickel|tr[eè]s bien|bien s[uû]r|cest (bon|parfait)( pour moi)?|ok pour moi|[cç]a (me va|marche|me convient|(me semble|me para[iî]t|a lair) (bien|bon))",
    "vas y|allez y|allons y|on y va|cest parti|fonce|fais le|faites le|lance toi|feu vert|(tu peux|vous pouvez) (y aller|commencer)",
    "(plan )?(approuvé|validé)|(japprouve|je valide)( le plan)?|(impl[eé]mente?|ex[eé]cute)z? le( plan)?|(tu peux|vous pouvez) l?impl[eé]menter",
  ],
  [
    "bitte|danke|vielen dank|dann|jetzt|verstanden|alles klar|gut",
    "ja|jawohl|gerne?|einverstanden|perfekt|prima|in ordnung|sehr gut|(das )?passt( so| f[uü]r mich)?|(das |der plan )?(klingt gut|sieht gut aus)",
    "los gehts|leg(en wir)? los|los|mach (das|es|mal)( so)?|machs|machen wir( das| es)?( so)?|auf gehts|fang an|nur zu|gr[uü]nes licht|(du )?kannst (loslegen|anfangen|starten)",
    "(plan )?(genehmigt|freigegeben)|(so )?umsetzen|setze? (es|das|ihn|den plan)( bitte)?( so)? um|implementiere? (es|das|den plan)",
  ],
  [
    "пожалуйста|спасибо|тогда|понятно|понял",
    "да|ага|ок|окей|хорошо|отлично|конечно|соглас(ен|на)|годится|пойд[её]т|подходит|(вс[её]|выглядит|звучит) (хорошо|отлично|верно)|(меня )?(вс[её] )?устраивает",
    "давай(те)?|впер[её]д|поехали|погнали|(с?делай|действуй|начинай|приступай)(те)?|делаем|(можно|можешь|можете) (начинать|приступать|делать)",
    "(план )?(одобряю|одобрено?|утверждаю|утвержд[её]но?)( план)?|(реализуй|выполняй)(те)?( план)?|приступай(те)? к реализации",
  ],
];

export const UNSPACED: readonly Phrases[] = [
  [
    "[请請]|[谢謝]{2}|那就|那|就|嗯+|收到|明白了?|ok|okay",
    "好的?[啊呀喔]?|lgtm|是的|可以的?|行啊?|[没沒][问問][题題]|同意|很好|不[错錯]|看起[来來](不[错錯]|很好|可以|[没沒][问問][题題])",
    "[开開]始吧?|可以([开開]始|[执執]行)了|(去做|做|[来來]|[干幹]|上)吧|[动動]手吧?|[开開][干幹工]吧?|就[这這][么麼](做|[办辦])吧?|[就照][这這][样樣]做吧?|[按照]([这這][个個]?|你[说說]的)(做|[来來])吧?",
    "批准了?|(按照?([这這][个個]|此)?([计計][划劃畫]|方案)|可以|[开開]始)?([执執]行|[实實][施现現作])([计計][划劃畫])?吧?|按照?([这這][个個])?([计計][划劃畫]|方案)(做|[来來]|[进進]行)吧?",
  ],
  [
    "ありがとう(ございます)?|では|それでは|じゃあ|大丈夫です|了解(です|しました)?|[わ分]かりました",
    "はい|うん|ええ|(ok|オッケー|オーケー)です|オッケー|オーケー|いいね|いいですね|いいよ|[良よ]さそう(です)?ね?|問題(ない(です)?|ありません|なし)|それで(いい|良い|ok)です|完璧(です)?|賛成(です)?",
    "(それで|これで|その(方針|計画|内容)で|この(方針|計画|内容)で|そのまま|計画[通ど]お?りに?)?((進めて|始めて|やって|開始して)(ください|下さい)?|(進め|始め|やり|[行い]き)ましょう|(よろしく)?お願い(します|いたします))|どうぞ",
    "承認(します|です)?|(それで|これで|計画[通ど]お?りに?)?(実装|実行)(して(ください|下さい)?|を?お願いします|を(開始して|始めて|進めて)(ください)?)",
  ],
  [
    "감사합니다|고마워요?|그럼|알겠습니다|알겠어요?",
    "네|넵|예|응|그래요?|좋아요?|좋습니다|좋네요|오케이|\u110b[\u110f\u110b]|동의합니다|문제없(어요|습니다)|좋아보여요",
    "(그대로|이대로|그렇게|계획대로)?((진행|시작)(해(요|줘요?|주세요)?|하세요|하자|합시다|하죠|시켜)|해(줘|주세요))|가자|갑시다|고고|\u1100\u1100|부탁(합니다|드립니다|해요)",
    "승인(합니다|해요|할게요)?|(그대로|이대로|계획대로)?(구현|실행)(해(줘요?|주세요)?|하세요|하자|합시다)",
  ],
];

/**
 * Made of the above, and yet no approval: an impatient "yeah, yeah", a yes that only acknowledges, and "si" where it
 * may mean "if".
 */
export const FOREIGN_LOOKALIKES: readonly string[] = [
  "ja ja|да да|да конечно конечно|vamos vamos|(.* )?si (?!por favor|claro|adelante|dale|hazlo).+",
  "(vale|ok|okay|daccord|ок|окей|хорошо|ага|beleza|t[aá] bom|in ordnung) (gracias|entendido|merci|compris|danke|verstanden|спасибо|понятно|понял|obrigad[oa]|valeu|entendi)",
  "(好的?|ok|okay|嗯)([谢謝]{2}|收到|明白了?)|はいはい|はい(了解|[わ分]かりました).{0,4}|네(알겠.{1,3}|감사합니다)",
];
