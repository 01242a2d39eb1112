/** Software, devices and media. */
export const computing = `
file: txt md json yaml csv log config readme document path disk contents
directory folder: dir ls path tree subfolder files mkdir
repository repo git github gitlab: codebase project branch commit source clone
pull-request pr merge-request: prs review merge diff mr patch
issue bug ticket defect: problem report crash broken feature-request jira
commit: changes history check-in blame push log sha
branch checkout: switch main master feature
release version changelog: tag publish ship upgrade
code programming script snippet coding developer: python javascript typescript java function program class sql rust
  debug compile algorithm software js
shell command terminal bash cli: run ssh process npm console sudo install
pipeline workflow ci build: actions job failing failed tests jenkins green
deploy deployment rollout: ship release production staging publish go-live
test testing: qa coverage spec failing assert
database sql table db: postgres mysql sqlite mongodb query select rows records schema column
schema column: structure fields describe definition
log logging trace: output error stderr tail debug happened
error exception crash failure incident: bug broken failing outage stack-trace sentry down 500
server instance host vm machine: ec2 cloud aws azure gcp node compute
container docker pod kubernetes cluster: k8s kubectl helm namespace image replica node
scale replica autoscale: capacity instances more-pods
storage bucket drive: s3 blob dropbox cloud upload backup
cache redis: key ttl flush evict invalidate
cpu memory disk usage: ram load utilization resources space
domain dns whois: hostname registrar subdomain tld nameserver website
network ip: router wifi bandwidth ping subnet firewall vpn internet connection port proxy
security vulnerability threat malware cybersecurity: hack hacked breach phishing virus cve exploit attack scan leak
  pwned
encrypt decrypt encryption hash cipher: sha256 md5 encode decode base64 secret crypto
permission role access: admin rights grant privilege allowed
secret credential key: token password vault
setting configuration config preference: option setup configure environment
package dependency library module: npm pip install sdk framework
api endpoint http request: rest curl webhook json openapi
web internet online google: search look-up browse website latest who-is news
url link website webpage site page: http https www com org blog article homepage
browser navigate tab: go-to visit open chrome website page
click press tap: button hit select link
fill type input form: enter field textbox submit
screenshot snapshot capture: screen picture looks-like
image photo picture photograph: pic jpg jpeg png snapshot wallpaper illustration visual selfie gif
resize crop compress: smaller bigger thumbnail shrink scale blur rotate
design logo graphic template: banner poster flyer mockup figma canva layout font icon ui
color colour palette: hex rgb shade hue
ocr scan: handwriting scanned recognize text-from
qr barcode: scan upc ean
audio speech voice: sound speak aloud mp3 pronounce tts narrate listen recording
transcribe transcript transcription subtitle caption: dictation recording said spoken
translate translation translator language: spanish french german chinese japanese italian portuguese korean russian
  arabic english hindi say-in foreign
dictionary definition define word vocabulary: mean meaning synonym antonym spell pronunciation thesaurus etymology rhyme
sentiment emotion: positive negative tone mood feeling opinion
ai model llm: machine-learning neural gpt chatbot training prompt artificial-intelligence dataset
prompt: midjourney chatgpt diffusion instruction
time clock timezone: hour o'clock time-zone utc gmt pst est what-time
date day: what-day what-year what-month today tomorrow yesterday week month year weekday when
unit measurement: mile kilometer km kg pound ounce celsius fahrenheit inch feet meter liter gallon
app application mobile: android ios iphone smartphone play-store
device sensor iot: thermostat smart gadget hardware reading
light lamp: bright dim dark bulb brightness
thermostat heating temperature: warm cold hot cool degrees heat ac
lock door: unlock garage gate
robot robotics drone: arm autonomous actuator
uuid identifier: guid unique
`;
