//! Every command, with its usual keys and where it works. `?` and the menu show this table.

use Command::*;

use crate::screens::Screen;

#[derive(Debug, Clone, Copy, PartialEq, Eq, strum::Display, strum::EnumString)]
#[strum(serialize_all = "snake_case")]
pub enum Command {
    Down,
    Up,
    PageDown,
    PageUp,
    Top,
    Bottom,
    Left,
    Right,
    Open,
    Back,
    Sessions,
    Inbox,
    Board,
    NextScreen,
    PreviousScreen,
    NextNeed,
    Search,
    Conversations,
    NewTask,
    Usage,
    Flows,
    Settings,
    Undo,
    Reconnect,
    Menu,
    Help,
    Quit,
    Fold,
    RootGroup,
    DownInGroup,
    UpInGroup,
    FirstInGroup,
    LastInGroup,
    PlaceInGroup,
    SearchGroup,
    ShowWorking,
    ShowWaiting,
    ShowIdle,
    ShowFailed,
    ShowArchived,
    ShowAll,
    New,
    Quick,
    NewGroup,
    Rename,
    Edit,
    Notes,
    Move,
    MoveUp,
    MoveDown,
    MoveLeft,
    MoveRight,
    Restart,
    RestartFresh,
    SetUp,
    Stop,
    Archive,
    Restore,
    Delete,
    Unread,
    Fork,
    ForkWith,
    Duplicate,
    Shell,
    Finish,
    Copy,
    Forward,
    Mcp,
    Skills,
    Explain,
    FindInTmux,
    Allow,
    Deny,
    Reply,
    Interrupt,
    Review,
    Attach,
    Project,
    Merge,
    Queue,
    Start,
    Check,
    Override,
    Update,
    Pick,
    PullRequest,
    Fix,
    Discard,
    TakeBack,
    Revert,
    Release,
    Comment,
    SinceReview,
}

pub struct Section {
    pub heading: &'static str,
    pub screens: &'static [Screen],
    /// Each with its keys and what it does.
    pub commands: &'static [(Command, &'static str, &'static str)],
}

const EVERYWHERE: &[Screen] = &[Screen::Sessions, Screen::Inbox, Screen::Board, Screen::Review];

pub const SECTIONS: &[Section] = &[
    Section {
        heading: "Answering an agent",
        screens: EVERYWHERE,
        commands: &[
            (NextNeed, "space", "Go to what needs you next"),
            (Allow, "a", "Approve a request or a plan; accept work"),
            (Deny, "X", "Deny a request, or allow it always"),
            (Reply, "o", "Answer, or send a message"),
            (Interrupt, "ctrl+x", "Interrupt its turn"),
            (Review, "v", "Review its task"),
            (Attach, "O", "Attach to its terminal; Ctrl+Q detaches"),
        ],
    },
    Section {
        heading: "Sessions and groups",
        screens: &[Screen::Sessions],
        commands: &[
            (Open, "enter", "Attach, or fold a group"),
            (New, "n", "New session"),
            (Quick, "N", "New session like this one, at once"),
            (NewGroup, "g", "New group"),
            (Rename, "r", "Rename"),
            (Edit, "P", "Change its agent, folder and settings"),
            (Notes, "e", "Edit its notes"),
            (Move, "M", "Move to a group"),
            (MoveUp, "K shift+up", "Move up"),
            (MoveDown, "J shift+down", "Move down"),
            (Restart, "R", "Restart in the same conversation"),
            (RestartFresh, "T", "Restart in a new conversation"),
            (SetUp, "b", "Run its worktree's set-up again"),
            (Stop, "D", "Stop"),
            (Archive, "A", "Archive"),
            (Restore, "U", "Restore from the archive"),
            (Delete, "d", "Delete"),
            (Unread, "u", "Mark as unseen, or as seen"),
            (Fork, "f", "Fork"),
            (ForkWith, "F", "Fork, with options"),
            (Duplicate, "C", "Duplicate"),
            (Shell, "E", "A shell where it works"),
            (Finish, "W", "Merge its worktree and tidy up"),
            (Copy, "c", "Copy its last reply"),
            (Forward, "x", "Send its output to another session"),
            (Mcp, "m", "Switch MCP servers"),
            (Skills, "s", "Attach skills"),
            (Explain, "=", "Explain its state and settings"),
            (FindInTmux, "i", "Look for agents in tmux"),
        ],
    },
    Section {
        heading: "Finding sessions",
        screens: &[Screen::Sessions],
        commands: &[
            (ShowWorking, "!", "Show only those that work"),
            (ShowWaiting, "@", "Show only those that wait"),
            (ShowIdle, "#", "Show only those that are idle"),
            (ShowFailed, "&", "Show only those that failed"),
            (ShowArchived, "^", "Show the archive"),
            (ShowAll, "0", "Show all"),
            (Left, "h left", "Fold, or go to the group"),
            (Right, "l right", "Unfold"),
            (Fold, "tab", "Fold or unfold"),
            (RootGroup, "1 2 3 4 5 6 7 8 9", "Go to that outermost group"),
            (DownInGroup, "alt+j", "Next in this group"),
            (UpInGroup, "alt+k", "Previous in this group"),
            (FirstInGroup, "alt+g", "First in this group"),
            (LastInGroup, "alt+G", "Last in this group"),
            (PlaceInGroup, "alt+1 alt+2 alt+3 alt+4 alt+5 alt+6 alt+7 alt+8 alt+9", "That one in this group"),
            (SearchGroup, "alt+/", "Search this group"),
        ],
    },
    Section {
        heading: "The inbox",
        screens: &[Screen::Inbox],
        commands: &[(Open, "enter", "Review a task, attach, or sign in")],
    },
    Section {
        heading: "The board",
        screens: &[Screen::Board],
        commands: &[
            (Open, "enter", "Open the task"),
            (New, "n", "New tasks"),
            (Left, "h left shift+tab", "Previous column"),
            (Right, "l right tab", "Next column"),
            (MoveLeft, "H shift+left", "Move to the previous column"),
            (MoveRight, "L shift+right", "Move to the next column"),
            (Move, "M", "Move to a column"),
            (MoveUp, "K shift+up", "Move up"),
            (MoveDown, "J shift+down", "Move down"),
            (Project, "p", "Choose the project"),
            (ShowArchived, "^", "Show the archive, or the board"),
        ],
    },
    Section {
        heading: "A review",
        screens: &[Screen::Review],
        commands: &[
            (Open, "enter", "Fold a file, or comment on a line"),
            (Comment, "c", "Comment on this line, or on all of it"),
            (Left, "h left shift+tab", "Previous file"),
            (Right, "l right tab", "Next file"),
            (SinceReview, "s", "Only what is new since your review, or all"),
        ],
    },
    Section {
        heading: "Tasks",
        screens: &[Screen::Inbox, Screen::Board, Screen::Review],
        commands: &[
            (Merge, "m", "Merge"),
            (Queue, "Q", "Queue"),
            (Start, "", "Start now, past the queue's limit"),
            (Stop, "D", "Stop"),
            (Restart, "R", "Retry"),
            (RestartFresh, "T", "Retry from scratch"),
            (Check, "", "Check the work as it is"),
            (Override, "", "Let it through without its check"),
            (Update, "", "Update from its base"),
            (Pick, "", "Pick it, and discard its rivals"),
            (PullRequest, "", "Open a pull request"),
            (Fix, "", "Pass on its pull request's feedback"),
            (Discard, "x", "Discard the work"),
            (TakeBack, "", "Bring back the work that was discarded"),
            (Revert, "", "Revert what landed"),
            (Release, "", "Release the claim"),
            (Rename, "r", "Rename"),
            (Edit, "e", "Edit its description"),
            (Archive, "A", "Archive"),
            (Restore, "U", "Restore from the archive"),
            (Delete, "d", "Delete"),
        ],
    },
    Section {
        heading: "Everywhere",
        screens: EVERYWHERE,
        commands: &[
            (Search, "/", "Find a session, or a task"),
            (Conversations, "G", "Search every conversation"),
            (NewTask, "t", "New tasks"),
            (Sessions, "", "Sessions"),
            (Inbox, "I", "Inbox"),
            (Board, "B", "Board"),
            (NextScreen, "]", "Next screen"),
            (PreviousScreen, "[", "Previous screen"),
            (Back, "esc", "Back"),
            (Usage, "$", "Usage"),
            (Flows, "w", "Flows"),
            (Settings, "S", "Edit the settings"),
            (Undo, "ctrl+z", "Undo a delete, an archive or a discard"),
            (Reconnect, "ctrl+r", "Start the daemon"),
            (Menu, ".", "All that can be done here"),
            (Help, "?", "Help"),
            (Quit, "q ctrl+c", "Quit; agents keep running"),
        ],
    },
    Section {
        heading: "Moving",
        screens: EVERYWHERE,
        commands: &[
            (Down, "j down", "Down"),
            (Up, "k up", "Up"),
            (PageDown, "ctrl+d pagedown", "A page down"),
            (PageUp, "ctrl+u pageup", "A page up"),
            (Top, "gg home", "To the top"),
            (Bottom, "end", "To the bottom"),
        ],
    },
];

pub fn sections_of(screen: Screen) -> impl Iterator<Item = &'static Section> {
    SECTIONS.iter().filter(move |section| section.screens.contains(&screen))
}

impl Command {
    /// It only moves the cursor, and so is not in the menu.
    pub fn is_motion(self) -> bool {
        matches!(
            self,
            Down | Up
                | PageDown
                | PageUp
                | Top
                | Bottom
                | Left
                | Right
                | Fold
                | RootGroup
                | DownInGroup
                | UpInGroup
                | FirstInGroup
                | LastInGroup
                | PlaceInGroup
                | NextScreen
                | PreviousScreen
                | Back
                | Menu
        )
    }
}
