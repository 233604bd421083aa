namespace Muster
{
    /// <summary>Why a server is not listed, or not as its host expects.</summary>
    public sealed class AnnouncerWarning
    {
        /// <summary>
        /// A master's warning or refusal; or else <c>unreachable</c>, <c>bad_reply</c> or <c>id_not_kept</c>.
        /// </summary>
        public string Code { get; }
        public string Message { get; }
        /// <summary>Null for a problem on this machine.</summary>
        public string Master { get; }

        internal AnnouncerWarning(string code, string message, string master)
        {
            Code = ServerText.Plain(code);
            Message = ServerText.Plain(message);
            Master = master;
        }

        /// <summary>
        /// Most messages hold counts that vary while the problem stays; this one names the field to mend.
        /// </summary>
        internal string Problem => Code == "invalid_field" ? Message : Code;

        public override string ToString() => $"{Master ?? "Muster"}: {Message} ({Code})";
    }
}
