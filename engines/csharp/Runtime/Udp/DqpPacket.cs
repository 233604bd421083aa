using System.IO;

namespace Muster
{
    enum DqpType : byte { Query = 0x01, Ping = 0x03, Result = 0x81, Challenge = 0x82, Pong = 0x84 }

    /// <summary>One datagram of DQP, the protocol of LAN discovery. Muster's docs/dqp.md gives the layout.</summary>
    sealed class DqpPacket
    {
        public const int MaxFragments = 16;
        public const int FragmentBytes = 1174;
        const int HeaderBytes = 26;
        const uint Magic = 0x31505144;
        const byte IsFragmentFlag = 0x02;

        public DqpType Type;
        public uint Transaction;
        public uint Response;
        public ushort FragmentCount = 1;
        public ushort FragmentIndex;
        public ulong Cookie;
        public byte[] Payload = new byte[0];

        /// <summary>Gives null for a datagram that is not DQP.</summary>
        public static DqpPacket Decode(byte[] datagram)
        {
            var reader = new BinaryReader(new MemoryStream(datagram));
            if (datagram.Length < HeaderBytes || reader.ReadUInt32() != Magic) return null;
            var type = (DqpType)reader.ReadByte();
            // The flags matter only to a client that accepts gzip.
            reader.ReadByte();
            return new DqpPacket
            {
                Type = type,
                Transaction = reader.ReadUInt32(),
                Response = reader.ReadUInt32(),
                FragmentCount = reader.ReadUInt16(),
                FragmentIndex = reader.ReadUInt16(),
                Cookie = reader.ReadUInt64(),
                Payload = reader.ReadBytes(datagram.Length - HeaderBytes),
            };
        }

        public byte[] Encode()
        {
            var datagram = new MemoryStream();
            var writer = new BinaryWriter(datagram);
            writer.Write(Magic);
            writer.Write((byte)Type);
            writer.Write(FragmentCount > 1 ? IsFragmentFlag : (byte)0);
            writer.Write(Transaction);
            writer.Write(Response);
            writer.Write(FragmentCount);
            writer.Write(FragmentIndex);
            writer.Write(Cookie);
            writer.Write(Payload);
            return datagram.ToArray();
        }
    }
}
