using System;

namespace Muster
{
    /// <summary>An expected failure, such as <c>no_master</c>. Its message names the cause.</summary>
    public sealed class MusterException : Exception
    {
        public string Code { get; }

        internal MusterException(string code, string message, Exception cause = null) : base(message, cause)
        {
            Code = code;
        }
    }
}
