const setOf = (words: string): ReadonlySet<string> => new Set(words.trim().split(/\s+/));

/** English, then Spanish, Portuguese, French, Italian, German, Dutch and Russian, less any that is an English word. */
const grammar = setOf(`
  about above additionally after again all also although am an and another any anyone anything are aren as at be because
  been before being below both but by can cannot could couldn did didn do does doesn doing don down during each either
  else etc even ever every finally for from further furthermore had hadn has hasn have haven having he her here hers him
  his how however if in into is isn it its itself just kindly lastly let ll may me might mine more moreover most much
  must my myself no nor not of off on once only onto or other our ours out over own per please re same shall she should
  shouldn so some someone something such than that the their theirs them then there these they this those though through
  to too under until up upon us ve very via was wasn we were weren what when where whether which while who whom whose
  why will with within without would wouldn yet you your yours yourself
  al como con cual de del el en es esta estas este la las lo los mi mis para por que se su te tu un una
  da das em na nao um uma voce
  au aux avec ce ces cette dans des du elle est et il je le les mes moi mon ne nous pas quel quelle qui sur une vous
  che della di gli mio sono
  auf aus bitte dem der ein eine einen einer es fur ich ihr im ist mein meine meinen mir mit nicht sie und von wie zu
  een het ik mijn van voor wat
  вы для из как мне мои на не по ты что это
`);

const filler = setOf(`
  able actually ahead api assist based certain curious data detail fetch first get give given go got help include including info
  information interested know like look make need new next now one particular provide really retrieve see specific
  specifically take tell thing today tool try two use using various want way well wonder
`);

const pleasantries = setOf(`
  absolutely afternoon agree alright amazing appreciate awesome best bit bye care certainly chat cheers conversation
  cool correct day definitely enjoy evening exactly false farewell feel fine friend fun glad good goodbye goodnight
  grateful great greetings haha happy hello helpful hey hi hiya howdy indeed later life lol long lot love lovely maybe
  meet mind mistake morning never nice night nope oh ok okay perfect pleasure right sense soon sorry sound speak sure
  talk thank thanks tired tomorrow true weekend welcome wonderful wow wrong yeah yep yes yup
  adios buenas buenos dias gracias hola si obrigado ola sim bonjour merci oui salut ciao grazie danke guten hallo ja
  да привет спасибо 你好 谢谢
`);

/** What people ask an assistant about itself. */
const persona = setOf(`
  age ai alive animal artificial birth birthday born boss bot built call cat color come company computer create creator
  design dog family favorite favourite free hobby home human intelligence kind live machine made name old person pet
  program real robot spare think time type work year
`);

/** What a follow-up says to vary the last request, or to ask about its answer. */
const variations = setOf(`
  ago day earlier explain friday hour last later mean minute monday month previous rest saturday second shorter sunday
  third thursday tonight tuesday wednesday week year yesterday
`);

/** Whether the word can tell one tool from another at all. */
export const carriesMeaning = (word: string): boolean =>
  (word.length > 1 || word.charCodeAt(0) >= 0x3400) && !grammar.has(word);

/** The lists are not stemmed, to keep start-up short. A stem may have lost a final e. */
const listedIn = (list: ReadonlySet<string>) => (word: string, stem: string) =>
  list.has(word) || list.has(stem) || list.has(`${stem}e`);

/** Words that fit a request for any tool. */
export const isFiller = listedIn(filler);
export const isPleasantry = listedIn(pleasantries);
export const isVariation = listedIn(variations);
export const isPersona = listedIn(persona);
