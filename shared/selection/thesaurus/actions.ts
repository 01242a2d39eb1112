/** What people ask to have done. */
export const actions = `
create add new make insert register: set-up start open build draft compose establish put append enter file raise spin-up
delete remove erase destroy discard purge: drop clear wipe trash rid scrap forget unlink take-down take-off throw-away
  clean-up
update edit modify change alter patch amend: fix correct adjust revise set switch replace rewrite tweak swap wrong typo
search find lookup query discover: look-for look-up locate seek browse explore hunt grep mention where
list enumerate: show display browse overview which what-are
read view open fetch: show display see print contents inside look-at pull-up say
write save store persist: record keep put dump jot note-down
send post deliver dispatch notify: tell forward ping share inform let-know announce shoot
cancel abort terminate stop revoke: call-off halt end quit kill withdraw undo unsubscribe no-longer anymore
close resolve complete finish: done finished mark-as shut wrap-up tick-off
move rename transfer relocate: shift put migrate reorganize
copy duplicate clone fork: replicate mirror
upload import attach: ingest load attachment
download export: save-as extract dump
approve accept confirm authorize: sign-off agree lgtm green-light
reject decline deny refuse: turn-down dismiss
assign assignee delegate: owner responsible hand-over reassign give-to
compare comparison diff difference: versus vs contrast changed better between
convert conversion converter transform: turn-into how-many equivalent change-into
calculate calculator compute math arithmetic: sum plus minus times multiply divide divided subtract percent percentage
  square-root equation formula solve average total factorial algebra calculus integral derivative
summarize summary summarise summarization digest: tldr recap gist overview condense shorten brief key-points main-points
  takeaway outline catch-up
analyze analysis analyse analytics insight: examine evaluate assess inspect study breakdown trend investigate interpret
validate verify validation verification: valid check legitimate genuine correct confirm real fake authentic
recommend recommendation suggest suggestion: advice advise idea best top good should-i pick tip
generate generator: create make produce come-up write compose
monitor track tracking watch: follow keep-track status progress keep-an alert
predict prediction forecast: expect future outlook projection estimate likely upcoming
run execute exec invoke trigger: launch start kick-off perform rerun
restart reboot reset: bounce reload start-over stuck frozen
restore recover rollback revert undo: roll-back bring-back previous backup
enable disable toggle activate deactivate: turn-on turn-off switch-on switch-off
sort rank ranking leaderboard: top best order highest lowest standings chart
count total: how-many number-of tally
share invite collaborator: give-access add-to guest
subscribe unsubscribe: sign-up opt-out opt-in newsletter follow mailing-list
extract parse scrape scraper crawl: pull grab harvest collect
merge combine join: concatenate squash land unite
history historical archive: past previous earlier ago last-year old timeline formerly
latest recent current live realtime: now today newest up-to real-time breaking fresh
trending popular trend: hot viral top buzz famous
random: surprise pick shuffle dice roll coin flip lottery
nearby near nearest: closest around close-to local vicinity radius
status state health: up down working progress outage running
detail info information: about describe specifics
category genre type: kind classification sort-of
comment reply respond: answer remark note feedback response write-back
label tag: categorize mark flag classify
block ban mute suspend: spam abuse harass kick blacklist
rewrite paraphrase rephrase proofread: reword polish grammar spelling tone wording humanize improve
wait sleep delay pause: hold seconds later
optimize optimization performance slowest: faster slow speed-up improve tune efficient bottleneck latency
remember memory memorize recall: forget keep-in told-you note-that
`;
